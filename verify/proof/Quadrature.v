(** Gauss-Hermite quadrature on the m roots of He_m has positive weights, and is exact to degree 2m - 1.

    Divide by He_m. The quotient does not count, by orthogonality, and the remainder is its own Lagrange interpolant.
    The rule applied to He_(m-1) times one Lagrange polynomial shows that a weight is positive. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Heat Hermite.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Quadrature.
(** Here m = n + 1. *)
Variables (R : rcfType) (s : R) (n : nat) (nodes : seq R).
Hypotheses (s_gt0 : 0 < s) (distinct : uniq nodes) (count : size nodes = n.+1).
Hypothesis factored : hermite s n.+1 = \prod_(c <- nodes) ('X - c%:P).

Let others c : {poly R} := \prod_(x <- rem c nodes) ('X - x%:P).

Definition weight c := L (0, s) (others c) / (others c).[c].

Let size_others c : c \in nodes -> size (others c) = n.+1.
Proof. by move=> cin; rewrite size_prod_XsubC size_rem // count. Qed.

Let root_others c x : root (others c) x = (x != c) && (x \in nodes).
Proof. by rewrite root_prod_XsubC mem_rem_uniq. Qed.

Let one_term (F : R -> R) c : c \in nodes -> (forall x, x \in nodes -> x != c -> F x = 0) ->
  \sum_(x <- nodes) F x = F c.
Proof. by move=> cin zero; rewrite (bigD1_seq c) //= big1_seq ?addr0 // => x /andP[ne xin]; apply: zero. Qed.

Lemma interpolation (f : {poly R}) : (size f <= n.+1)%N -> f = \sum_(c <- nodes) (f.[c] / (others c).[c]) *: others c.
Proof.
move=> small; apply/eqP; rewrite -subr_eq0; apply/eqP/(roots_geq_poly_eq0 _ distinct).
  apply/allP => c cin; rewrite rootE hornerD hornerN horner_sum (one_term cin) => [|x _ ne].
    by rewrite hornerZ mulfVK ?subrr // -rootE root_others eqxx.
  by apply/rootP; rewrite -mul_polyC rootM root_others eq_sym ne cin orbT.
rewrite count (leq_trans (size_add _ _)) // size_opp geq_max small (leq_trans (size_sum _ _ _)) //.
by apply/bigmax_leqP_seq => c cin _; rewrite -(size_others cin) size_scale_leq.
Qed.

Theorem exactness (f : {poly R}) : (size f <= 2 * n.+1)%N -> \sum_(c <- nodes) weight c * f.[c] = L (0, s) f.
Proof.
move=> small; have He0 := hermite_neq0 s n.+1.
have low : (size (f %/ hermite s n.+1)%R <= n.+1)%N by rewrite size_divp // size_hermite leq_subLR addnn -mul2n.
have rest : (size (f %% hermite s n.+1)%R <= n.+1)%N by rewrite -ltnS -(size_hermite s n.+1) ltn_modp.
rewrite [in RHS](divp_eq f (hermite s n.+1)) mulrC.
rewrite linearD [X in X + _](orthogonal s (leqW low)) nth_default // mulr0 mul0rn add0r.
rewrite (interpolation rest) linear_sum; apply: eq_big_seq => c cin.
have /rootP He_c : root (hermite s n.+1) c by rewrite factored root_prod_XsubC.
by rewrite {1}(divp_eq f (hermite s n.+1)) hornerD hornerM He_c mulr0 add0r scalarZ mulrC mulrA mulrAC.
Qed.

Theorem weight_gt0 c : c \in nodes -> 0 < weight c.
Proof.
move=> cin; have slope : (others c).[c] = (hermite s n).[c] *+ n.+1.
  rewrite -hornerMn -heat_power_deriv -/(hermite s n.+1) factored (big_rem c cin) /= derivM derivXsubC mul1r.
  by rewrite hornerD hornerM hornerXsubC subrr mul0r addr0.
have /exactness : (size (hermite s n * others c)%R <= 2 * n.+1)%N.
  by rewrite (leq_trans (size_mul_leq _ _)) // size_hermite size_others // mul2n -addnn leq_pred.
rewrite (one_term cin) => [|x xin ne]; last by rewrite hornerM (rootP (_ : root (others c) x)) ?mulr0 // root_others ne.
have top : (others c)`_n = 1 by rewrite -(monicP (monic_prod_XsubC (rem c nodes) xpredT id)) lead_coefE size_others.
rewrite orthogonal ?size_others // top mulr1 hornerM slope mulrnAr -expr2 => E.
have : 0 < s ^+ n *+ n`! by rewrite pmulrn_lgt0 ?fact_gt0 ?exprn_gt0.
by rewrite -E !ltNge; apply: contra => le; rewrite mulr_le0_ge0 // mulrn_wge0 ?sqr_ge0.
Qed.

End Quadrature.
