(** The corollaries: order 2m has only trivial solutions, and order 2(m + m') - 2 tells two mixtures apart.

    Both are one fact about k components with weights of either sign. If their rows 0 to 2k - 2 vanish, then the
    weights at each point add up to zero. A single mixture is compared with one more component, at the origin. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Statement Heat Independence Moments.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section UpperBound.
Variable R : rcfType.

Lemma signed_weights (I : finType) (w a b : I -> R) :
  (forall n, (n <= 2 * #|I| - 2)%N -> \sum_j w j * coefficient (a j) (b j) n = 0) ->
  forall x y, \sum_(j | (a j, b j) == (x, y)) w j = 0.
Proof.
move=> rows x y; pose point j := (a j, b j *+ 2); pose ps := undup (codom point).
have mem j : point j \in ps by rewrite mem_undup codom_f.
rewrite (eq_bigl (fun j => point j == (x, y *+ 2))) => [|j]; last by rewrite !xpair_eqE eqr_pmuln2r.
have [|out] := boolP ((x, y *+ 2) \in ps); last by apply: big1 => j /eqP E; rewrite -E mem in out.
apply: (@independence _ ps (fun p => \sum_(j | point j == p) w j)) (undup_uniq _) _ _ => P small.
transitivity (\sum_j w j * L (point j) P).
  under eq_bigr do rewrite mulr_suml big_mkcond.
  rewrite exchange_big; apply: eq_bigr => j _; rewrite (bigD1_seq (point j)) ?undup_uniq //= eqxx.
  by rewrite big1 ?addr0 // => p; rewrite eq_sym => /negPf->.
rewrite -[P]coefK poly_def; under eq_bigr do rewrite linear_sum mulr_sumr.
rewrite exchange_big big1 // => n _.
under eq_bigr do rewrite scalarZ /= moment mulrCA mulrnAr.
rewrite -mulr_sumr sumrMnl rows ?mul0rn ?mulr0 //.
have : (n.+2 <= 2 * #|I|)%N.
  apply: leq_trans (leq_ltn_trans (ltn_ord n) small) _.
  by rewrite leq_mul2l (leq_trans (size_undup _)) ?size_codom.
by move/(leq_sub2r 2); rewrite subn2.
Qed.

Theorem two_mixtures m m' (w a b : 'I_m -> R) (w' a' b' : 'I_m' -> R) :
  (forall n, (n <= 2 * (m + m') - 2)%N -> gaussian_row w a b n = gaussian_row w' a' b' n) ->
  forall x y, \sum_(j | (a j, b j) == (x, y)) w j = \sum_(j | (a' j, b' j) == (x, y)) w' j.
Proof.
move=> rows x y; pose join (f : 'I_m -> R) (g : 'I_m' -> R) s := match s with inl j => f j | inr j => g j end.
apply/eqP; rewrite -subr_eq0 -sumrN; apply/eqP.
rewrite -[RHS](@signed_weights _ (join w (fun j => - w' j)) (join a a') (join b b') _ x y) ?big_sumType // => n.
rewrite card_sum !card_ord big_sumType /= -gaussian_rowE => /rows->.
by rewrite gaussian_rowE -big_split big1 // => j _; rewrite /= mulNr subrr.
Qed.

Lemma gaussian_row0 m (w a b : 'I_m -> R) : gaussian_row w a b 0 = \sum_j w j.
Proof. by rewrite gaussian_rowE; apply: eq_bigr => j _; rewrite coefficient0 mulr1. Qed.

Theorem upper_bound m (w a b : 'I_m -> R) : (forall j, 0 < w j) ->
  (forall n, (1 <= n <= 2 * m)%N -> gaussian_row w a b n = 0) -> forall j, a j = 0 /\ b j = 0.
Proof.
move=> positive rows j; have [[-> ->] //|ne] := eqVneq (0, 0) (a j, b j).
suff : \sum_(i | (a i, b i) == (a j, b j)) w i = 0.
  by move/psumr_eq0P => /(_ (fun i _ => ltW (positive i)) j (eqxx _)) wj; have := positive j; rewrite wj ltxx.
rewrite (@two_mixtures m 1 w a b (fun=> \sum_i w i) (fun=> 0) (fun=> 0)) ?(negPf ne) ?big_pred0_eq // => n.
rewrite mulnDr addnK [in RHS]gaussian_rowE big_ord1 coefficient_origin.
by case: n => [|n] le; rewrite ?gaussian_row0 ?mulr1 // mulr0 rows.
Qed.

End UpperBound.
