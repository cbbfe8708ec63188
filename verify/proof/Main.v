(** r(m) = 2m: the two bounds together, first for the rows without x and then for the paper's system. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Statement UpperBound LowerBound Softmax.

Theorem gaussian_r_is_2m (R : rcfType) m r : 2 <= m -> (@gaussian_solvable R m r <-> r < 2 * m).
Proof.
move=> two; split=> [[w [a [b [positive [[j nonzero] rows]]]]]|]; last exact: lower_bound.
rewrite ltnNge; apply: contra nonzero => le; apply/eqP.
apply: (@upper_bound R m w a b positive _ j).1 => n /andP[n_gt0 n_le].
by rewrite rows // n_gt0 (leq_trans n_le).
Qed.

Theorem r_is_2m : r_is_2m_statement.
Proof. by move=> R d m r two; apply: iff_trans (softmax_is_gaussian R d m r) (gaussian_r_is_2m R m r two). Qed.
