(** The lower bound: for m >= 2, order 2m - 1 has a non-trivial solution.

    Put the a_j at the nodes of the quadrature for variance s, and every b_j at -s/2. The quadrature then runs the heat
    flow forwards by as much as the b_j run it backwards. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Statement Heat Moments Hermite Quadrature.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section LowerBound.
Variable R : rcfType.

(** The sum over j of w_j exp(z_j t - s t^2 / 2) is 1 + O(t^(2m)). *)
Theorem gauss_hermite m (s : R) : (0 < m)%N -> 0 < s -> exists w z : 'I_m -> R,
  [/\ forall j, 0 < w j, injective z &
      forall l, (l < 2 * m)%N -> gaussian_row w z (fun=> - s / 2%:R) l = (l == 0)%N%:R].
Proof.
case: m => // n _ s_gt0; have [nodes [distinct count factored]] := hermite_roots s_gt0 n.+1.
exists (fun j : 'I_n.+1 => weight s nodes nodes`_j), (fun j : 'I_n.+1 => nodes`_j); split=> [j|i j /eqP|l lt].
- by rewrite (weight_gt0 s_gt0 distinct count factored) // mem_nth ?count.
- by rewrite nth_uniq ?count // => /eqP/val_inj.
apply: (pmulrnI (fact_gt0 l)); rewrite /= -coefficient_origin -moment mul0rn gaussian_rowE -sumrMnl.
under eq_bigr do rewrite -mulrnAr -moment -[_ *+ 2]mulr_natr mulfVK ?pnatr_eq0 //.
have := @exactness _ _ _ _ distinct count factored (heat (- s) 'X^l).
by rewrite size_heat size_polyXn (big_nth 0) count big_mkord /L /= heatNK heat_zero; apply.
Qed.

Theorem lower_bound m r : (2 <= m)%N -> (r < 2 * m)%N -> @gaussian_solvable R m r.
Proof.
move=> two lt; have [w [z [positive distinct rows]]] := gauss_hermite (ltnW two) ltr01.
exists w, z, (fun=> - 1 / 2%:R); split=> //; split; last by case=> // l /andP[_ le]; rewrite rows // (leq_ltn_trans le).
have [z1|] := eqVneq (z (Ordinal two)) 0; last by exists (Ordinal two).
by exists (Ordinal (ltnW two)); rewrite -z1 (inj_eq distinct).
Qed.

End LowerBound.
