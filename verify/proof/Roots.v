(** Counting the real roots of a polynomial.

    A polynomial is the product of its real linear factors and of a factor with no real root, which has one sign and an
    even degree. So its sign at a point, and the parity of its degree, can be read from its list of roots. This is the
    only place where the proof uses the intermediate value theorem. *)
From mathcomp Require Import all_ssreflect all_algebra polyorder polyrcf.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OddEntries.
Variable T : eqType.
Implicit Type s : seq T.

Definition odd_entries s := [seq x <- undup s | odd (count_mem x s)].

Lemma odd_entries_uniq s : uniq (odd_entries s).
Proof. by rewrite filter_uniq ?undup_uniq. Qed.

Lemma mem_odd_entries s x : (x \in odd_entries s) = odd (count_mem x s).
Proof. by rewrite mem_filter mem_undup -has_pred1 has_count; case: (count _ _) => //= n; rewrite andbT. Qed.

Lemma odd_count_entries P s : odd (count P (odd_entries s)) = odd (count P s).
Proof.
rewrite -[in RHS](permP (perm_count_undup s)) /odd_entries.
by elim: (undup s) => //= x t IH; rewrite count_cat count_nseq oddD oddM -IH; case: ifP; rewrite /= ?oddD ?andbT ?andbF.
Qed.

End OddEntries.

Section Roots.
Variable R : rcfType.
Implicit Types (f q u : {poly R}) (c x : R).

(** Each root, as often as its multiplicity. *)
Definition real_roots f : seq R := flatten [seq nseq (\mu_c f) c | c <- rootsR f].

(** The Z and O of the written proof: roots with multiplicity, and roots of odd multiplicity. *)
Definition count_roots f := size (real_roots f).
Definition sign_changes f := size (odd_entries (real_roots f)).

Lemma mem_rootsR f c : f != 0 -> (c \in rootsR f) = root f c.
Proof. by move=> f0; rewrite -(roots_on_rootsR f0 c). Qed.

Lemma count_real_roots f c : f != 0 -> count_mem c (real_roots f) = \mu_c f.
Proof.
move=> f0; transitivity (count_mem c (rootsR f) * \mu_c f)%N.
  rewrite /real_roots; elim: (rootsR f) => //= x s IH.
  by rewrite count_cat count_nseq IH mulnDl /=; case: eqP => [->|].
rewrite count_uniq_mem ?uniq_roots // mem_rootsR //.
by have [_|/muNroot->] := boolP (root f c); rewrite ?mul1n.
Qed.

Lemma mem_real_roots f c : f != 0 -> (c \in real_roots f) = root f c.
Proof. by move=> f0; rewrite -has_pred1 has_count count_real_roots // mu_gt0. Qed.

Lemma count_roots_ge f s : f != 0 -> (forall c, count_mem c s <= \mu_c f)%N -> (size s <= count_roots f)%N.
Proof.
move=> f0 le; have /count_subseqP[t sub /perm_size->] : forall c, (count_mem c s <= count_mem c (real_roots f))%N.
  by move=> c; rewrite count_real_roots.
exact: size_subseq.
Qed.

Lemma sign_changes_le f : (sign_changes f <= count_roots f)%N.
Proof. by rewrite /sign_changes size_filter (leq_trans (count_size _ _)) ?size_undup. Qed.

Lemma mu_factor u c x : u != 0 -> \mu_x (u * ('X - c%:P)) = ((c == x) + \mu_x u)%N.
Proof.
move=> u0; rewrite mu_mul ?mulf_neq0 ?polyXsubC_eq0 // addnC; congr (_ + _)%N.
by case: eqVneq => [->|ne]; rewrite ?mu_XsubC // muNroot // root_XsubC eq_sym.
Qed.

Lemma real_roots_factor u c : u != 0 -> perm_eq (real_roots (u * ('X - c%:P))) (c :: real_roots u).
Proof.
by move=> u0; apply/allP => x _ /=; rewrite !count_real_roots ?mulf_neq0 ?polyXsubC_eq0 // mu_factor.
Qed.

Lemma factor_ind (P : {poly R} -> Prop) :
  (forall q, q != 0 -> real_roots q = [::] -> P q) -> (forall u c, u != 0 -> P u -> P (u * ('X - c%:P))) ->
  forall f, f != 0 -> P f.
Proof.
move=> base step f; have [n] := ubnP (size f); elim: n f => // n IH f lt f0.
case E: (real_roots f) => [|c s]; first exact: base.
have /factor_theorem[u fE] : root f c by rewrite -mem_real_roots // E mem_head.
have u0 : u != 0 by apply: contraNneq f0 => u0; rewrite fE u0 mul0r.
rewrite fE; apply: step => //; apply: IH => //.
by move: lt; rewrite fE size_Mmonic ?monicXsubC // size_XsubC addn2.
Qed.

Lemma count_roots_size f : f != 0 -> (count_roots f < size f)%N /\ odd (count_roots f + size f).
Proof.
rewrite /count_roots; move: f; apply: factor_ind => [q q0 none|u c u0 [lt par]].
  rewrite none size_poly_gt0; split=> //; apply: contraT => /odd_poly_root[x].
  by rewrite -mem_real_roots // none.
by rewrite (perm_size (real_roots_factor c u0)) size_Mmonic ?monicXsubC // size_XsubC addn2 addSn addnS /= negbK.
Qed.

Lemma rootless_sign q x : q != 0 -> real_roots q = [::] -> Num.sg q.[x] = Num.sg (lead_coef q).
Proof.
move=> q0 none; apply: (@sgp_pinftyP _ x) => [y _|]; last by rewrite in_itv /= lexx.
by rewrite -mem_real_roots // none.
Qed.

(** Going down from infinity, the sign turns at each root. *)
Lemma sign_from_roots x f : f != 0 -> ~~ root f x ->
  Num.sg f.[x] = (-1) ^+ count (> x) (real_roots f) * Num.sg (lead_coef f).
Proof.
move: f; apply: factor_ind => [q q0 none _|u c u0 IH]; first by rewrite none mul1r rootless_sign.
rewrite rootM root_XsubC => /norP[/IH {}IH ne].
rewrite (permP (real_roots_factor c u0)) lead_coef_Mmonic ?monicXsubC // hornerM sgrM IH mulrC /= exprD -mulrA.
by congr (_ * _); rewrite hornerXsubC sgr_def subr_eq0 ne subr_lt0.
Qed.

Lemma sign_beside_root u c n : ~~ root u c -> let f := u * ('X - c%:P) ^+ n in
  Num.sg u.[c] = (-1) ^+ count (> c) (real_roots f) * Num.sg (lead_coef f).
Proof.
move=> uc; have u0 : u != 0 by apply: contraNneq uc => ->; rewrite root0.
elim: n => [|n] /=; first by rewrite mulr1 sign_from_roots.
move=> ->; rewrite exprSr mulrA (lead_coef_Mmonic _ (monicXsubC c)) (permP (real_roots_factor c _)) /= ?ltxx //.
by rewrite mulf_neq0 ?expf_neq0 ?polyXsubC_eq0.
Qed.

End Roots.
