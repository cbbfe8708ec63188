(** The bounds in the form that rbar-verify uses them, in its step "theorem".

    On the line x = lambda tau, component j's series is C exp(A_j tau^e + B_j tau^(2e)), where A_j and B_j are
    polynomials in the direction lambda. Only every e-th row is not zero, and those are C times the Gaussian rows. Some
    direction keeps any finitely many polynomials apart, so what holds on all lines holds coefficient by coefficient.
    One indeterminate stands for many: put lambda_i = lambda^(N^i), with N above every degree. *)
From mathcomp Require Import all_ssreflect all_algebra polyrcf.
From Rbar Require Import Statement Moments UpperBound.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Rule.
Variables (R : rcfType) (C : R) (e : nat).
Hypotheses (C_neq0 : C != 0) (e_gt0 : (0 < e)%N).

(** The coefficient of tau^n in the sum over j of w_j C exp(A_j(lambda) tau^e + B_j(lambda) tau^(2e)). *)
Definition line_row m (w : 'I_m -> R) (A B : 'I_m -> {poly R}) (lambda : R) (n : nat) : R :=
  \sum_(j < m) w j * (C * \sum_(i < n.+1) \sum_(k < n.+1 | (e * i + 2 * e * k == n)%N)
                            (A j).[lambda] ^+ i / i`!%:R * ((B j).[lambda] ^+ k / k`!%:R)).

Lemma line_rowE m (w : 'I_m -> R) A B lambda n :
  line_row w A B lambda (n * e) = C * gaussian_row w (fun j => (A j).[lambda]) (fun j => (B j).[lambda]) n.
Proof.
rewrite gaussian_rowE mulr_sumr; apply: eq_bigr => j _; rewrite mulrCA; congr (_ * (_ * _)).
rewrite -(@coefficient_wide _ _ _ n (n * e).+1 (n * e).+1) ?ltnS ?leq_pmulr //.
by apply: eq_bigr => i _; apply: eq_bigl => k; rewrite mulnAC [(e * _)%N]mulnC -mulnDl eqn_pmul2r.
Qed.

Lemma generic_line (S : seq {poly R}) : exists lambda, {in S &, forall p q, (p.[lambda] == q.[lambda]) = (p == q)}.
Proof.
pose D := \prod_(f <- [seq p - q | p <- S, q <- S] | f != 0) f.
have D0 : D != 0 by rewrite prodf_seq_neq0; apply/allP => f _; apply/implyP.
exists (cauchy_bound D) => p q pS qS; have [->|ne] := eqVneq p q; first exact: eqxx.
have : ~~ root D (cauchy_bound D) by apply: (ge_cauchy_bound D0); rewrite in_itv /= lexx.
rewrite rootE horner_prod prodf_seq_neq0 => /allP/(_ (p - q) (allpairs_f _ pS qS)).
by rewrite hornerD hornerN !subr_eq0 ne => /negPf.
Qed.

Theorem rule_one_mixture m (w : 'I_m -> R) A B : (forall j, 0 < w j) ->
  (forall lambda n, (1 <= n <= 2 * m * e)%N -> line_row w A B lambda n = 0) -> forall j, A j = 0 /\ B j = 0.
Proof.
move=> positive rows j; have [lambda apart] := generic_line [:: A j; B j; 0].
have [|a0 b0] := @upper_bound R m w (fun j => (A j).[lambda]) (fun j => (B j).[lambda]) positive _ j.
  move=> n /andP[n_gt0 le]; apply: (mulfI C_neq0); rewrite mulr0 -line_rowE rows //.
  by rewrite muln_gt0 n_gt0 e_gt0 leq_pmul2r.
by split; apply/eqP; rewrite -apart ?inE ?eqxx ?orbT // horner0 ?a0 ?b0.
Qed.

(** Row 0 says that the two sides have the same total weight. The conclusion is that (A, B) has one distribution. *)
Theorem rule_two_mixtures m m' (w : 'I_m -> R) A B (w' : 'I_m' -> R) A' B' :
  (forall lambda n, (n <= (2 * (m + m') - 2) * e)%N -> line_row w A B lambda n = line_row w' A' B' lambda n) ->
  forall x y, \sum_(j | (A j, B j) == (x, y)) w j = \sum_(j | (A' j, B' j) == (x, y)) w' j.
Proof.
move=> rows x y; have [lambda apart] := generic_line (x :: y :: codom A ++ codom B ++ codom A' ++ codom B').
pose at_line k (F : 'I_k -> {poly R}) j := (F j).[lambda].
have /(_ _ x.[lambda] y.[lambda]) same :=
  @two_mixtures R m m' w (at_line _ A) (at_line _ B) w' (at_line _ A') (at_line _ B').
apply: etrans (etrans (same _) _).
- by apply: eq_bigl => j; rewrite !xpair_eqE !apart // !(inE, mem_cat, codom_f, eqxx, orbT).
- by move=> n le; apply: (mulfI C_neq0); rewrite -!line_rowE rows ?leq_pmul2r.
by apply: eq_bigl => j; rewrite !xpair_eqE !apart // !(inE, mem_cat, codom_f, eqxx, orbT).
Qed.

End Rule.
