(** The heat flow U_v = exp(v D^2 / 2) on polynomials, for v of either sign.

    The proofs use only that it is linear, fixes 1, and obeys U_v (z f) = z U_v f + v (U_v f)'. So that rule is its
    definition here. Moments.v shows that it gives the coefficients of exp(a t + b t^2). *)
From mathcomp Require Import all_ssreflect all_algebra.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Heat.
Variable R : fieldType.
Implicit Types (u v a c : R) (f g : {poly R}).

Definition heat_power v n : {poly R} := iter n (fun g => g * 'X + v *: g^`()) 1.

Definition heat v f : {poly R} := \sum_(i < size f) f`_i *: heat_power v i.

Lemma heat_wide v f n : (size f <= n)%N -> heat v f = \sum_(i < n) f`_i *: heat_power v i.
Proof.
move=> le_n; rewrite /heat (big_ord_widen n (fun i => f`_i *: heat_power v i) le_n) big_mkcond.
by apply: eq_bigr => i _; case: ltnP => // ?; rewrite nth_default ?scale0r.
Qed.

Lemma heat_is_linear v : linear (heat v).
Proof.
move=> c f g; pose n := maxn (size (c *: f + g)) (maxn (size f) (size g)).
rewrite !(@heat_wide v _ n) ?leq_max ?leqnn ?orbT // scaler_sumr -big_split.
by apply: eq_bigr => i _; rewrite coefD coefZ scalerDl scalerA.
Qed.
Canonical heat_additive v := Additive (heat_is_linear v).
Canonical heat_linear v := Linear (heat_is_linear v).

Lemma heatC v c : heat v c%:P = c%:P.
Proof. by rewrite (heat_wide _ (size_polyC_leq1 c)) big_ord1 coefC /= alg_polyC. Qed.

Lemma heatMX v f : heat v (f * 'X) = heat v f * 'X + v *: (heat v f)^`().
Proof.
rewrite (@heat_wide _ _ (size f).+1); last by rewrite (leq_trans (size_mul_leq _ _)) // size_polyX addn2.
rewrite big_ord_recl coefMX scale0r add0r mulr_suml linear_sum scaler_sumr -big_split.
by apply: eq_bigr => i _; rewrite coefMX /= scalerDr derivZ scalerAl !scalerA [v * _]mulrC.
Qed.

Lemma heat_step v f c : heat v (f * 'X + c%:P) = heat v f * 'X + v *: (heat v f)^`() + c%:P.
Proof. by rewrite linearD /= heatMX heatC. Qed.

Lemma heat_factor v a f : heat v (f * ('X - a%:P)) = heat v f * ('X - a%:P) + v *: (heat v f)^`().
Proof. by rewrite !mulrBr ![_ * a%:P]mulrC !mul_polyC linearB linearZ /= heatMX addrAC. Qed.

Lemma heat_deriv v f : heat v f^`() = (heat v f)^`().
Proof.
elim/poly_ind: f => [|f c IH]; first by rewrite !linear0.
rewrite heat_step derivMXaddC linearD /= heatMX IH.
by rewrite !derivD derivM derivX derivC derivZ mulr1 addr0 addrA [heat v f + _]addrC.
Qed.

Lemma heat_add u v f : heat u (heat v f) = heat (u + v) f.
Proof.
elim/poly_ind: f => [|f c IH]; first by rewrite !linear0.
by rewrite !heat_step 2!linearD linearZ /= heatC heatMX heat_deriv IH scalerDl !addrA.
Qed.

Lemma heat_zero f : heat 0 f = f.
Proof. by elim/poly_ind: f => [|f c IH]; rewrite ?linear0 // heat_step IH scale0r addr0. Qed.

Lemma heatK v : cancel (heat v) (heat (- v)).
Proof. by move=> f; rewrite heat_add addNr heat_zero. Qed.

Lemma heatNK v : cancel (heat (- v)) (heat v).
Proof. by move=> f; rewrite heat_add addrN heat_zero. Qed.

Lemma heat_eq0 v f : (heat v f == 0) = (f == 0).
Proof. exact: raddf_eq0 (can_inj (heatK v)). Qed.

(** One step of the rule raises the degree by one, and keeps the leading coefficient. *)
Lemma size_step v a g : g != 0 ->
  size (g * ('X - a%:P) + v *: g^`()) = (size g).+1 /\ lead_coef (g * ('X - a%:P) + v *: g^`()) = lead_coef g.
Proof.
move=> g0; have main : size (g * ('X - a%:P)) = (size g).+1 by rewrite size_Mmonic ?monicXsubC // size_XsubC addn2.
have small : (size (v *: g^`()) < size (g * ('X - a%:P))%R)%N.
  by rewrite main ltnS (leq_trans (size_scale_leq _ _)) // ltnW // lt_size_deriv.
by rewrite size_addl // lead_coefDl // lead_coef_Mmonic ?monicXsubC.
Qed.

Lemma heatXn v n : heat v 'X^n = heat_power v n.
Proof. by elim: n => [|n IH]; rewrite ?heatC // exprSr heatMX IH. Qed.

Lemma heat_power_shape v n : size (heat_power v n) = n.+1 /\ lead_coef (heat_power v n) = 1.
Proof.
elim: n => [|n [sz lc]] /=; first by rewrite size_poly1 lead_coef1.
by have := @size_step v 0 (heat_power v n); rewrite subr0 -size_poly_gt0 sz lc; apply.
Qed.

Lemma heat_power_deriv v n : (heat_power v n.+1)^`() = heat_power v n *+ n.+1.
Proof. by rewrite -!heatXn -heat_deriv derivXn linearMn. Qed.

Lemma size_heat v f : size (heat v f) = size f.
Proof.
suff le u g : (size (heat u g) <= size g)%N by apply/eqP; rewrite eqn_leq le -{1}(heatK v f) le.
apply: leq_trans (size_sum _ _ _) _; apply/bigmax_leqP => i _.
by rewrite (leq_trans (size_scale_leq _ _)) // (heat_power_shape u i).1.
Qed.

(** L_p(f) for the point p = (a, v). For v >= 0 it is the mean of f under the normal law of mean a and variance v. *)
Definition L (p : R * R) f : R := (heat p.2 f).[p.1].

Lemma L_is_scalar p : scalar (L p).
Proof. by move=> c f g; rewrite /L linearP hornerD hornerZ. Qed.
Canonical L_additive p := Additive (L_is_scalar p).
Canonical L_linear p := Linear (L_is_scalar p).

End Heat.
