(** The Hermite polynomial He_n = U_(-s) z^n has n distinct real roots, and is orthogonal to all lower degrees.

    He_(n+1) is to He_n as h is to g in Lemma 1, so each step gains a sign change. Orthogonality is integration by
    parts, which here is the rule that defines the heat flow, read at z = 0. *)
From mathcomp Require Import all_ssreflect all_algebra polyorder.
From Rbar Require Import Heat Roots Lemma1.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Hermite.
Variables (R : rcfType) (s : R).
Hypothesis s_gt0 : 0 < s.

Definition hermite n : {poly R} := heat_power (- s) n.

Lemma size_hermite n : size (hermite n) = n.+1.
Proof. exact: (heat_power_shape _ n).1. Qed.

Lemma hermite_neq0 n : hermite n != 0.
Proof. by rewrite -size_poly_gt0 size_hermite. Qed.

Lemma hermite_changes n : (n <= sign_changes (hermite n))%N.
Proof.
elim: n => // n /leq_ltn_trans; apply.
by have := lemma1 0 (hermite_neq0 n) s_gt0; rewrite subr0 -scaleNr.
Qed.

Theorem hermite_roots n : exists nodes, [/\ uniq nodes, size nodes = n & hermite n = \prod_(c <- nodes) ('X - c%:P)].
Proof.
pose nodes := odd_entries (real_roots (hermite n)); have distinct : uniq nodes := odd_entries_uniq _.
have count : size nodes = n.
  apply/eqP; rewrite eqn_leq hermite_changes andbT (leq_trans (sign_changes_le _)) //.
  by rewrite -ltnS -(size_hermite n) (count_roots_size (hermite_neq0 n)).1.
exists nodes; split=> //.
rewrite [LHS](@all_roots_prod_XsubC _ _ nodes) ?(heat_power_shape _ n).2 ?scale1r ?size_hermite ?count ?uniq_rootsE //.
by apply/allP => c; rewrite mem_odd_entries count_real_roots -?mu_gt0 ?hermite_neq0 // => /odd_gt0.
Qed.

(** [L (0, s)] is the mean under the normal law of mean 0 and variance s. *)
Lemma by_parts (f : {poly R}) : L (0, s) (f * 'X) = s * L (0, s) f^`().
Proof. by rewrite /L /= heatMX heat_deriv hornerD hornerMX mulr0 add0r hornerZ. Qed.

Lemma orthogonal n (f : {poly R}) : (size f <= n.+1)%N -> L (0, s) (hermite n * f) = s ^+ n * f`_n *+ n`!.
Proof.
elim: n f => [|n IH] f small; first by rewrite !mul1r {1}(size1_polyC small) /L heatC hornerC.
rewrite /hermite /= -/(hermite n) mulrDl mulrAC -scalerAl linearD scalarZ /= by_parts derivM linearD /=.
rewrite mulrDr mulNr addrC addKr IH; last by rewrite (leq_trans (size_poly _ _)) // -subn1 leq_subLR.
by rewrite coef_deriv !mulrnAr mulrA -exprS -mulrnA.
Qed.

End Hermite.
