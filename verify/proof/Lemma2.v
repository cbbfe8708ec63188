(** Lemma 2: after the heat has flowed for a time s > 0, there are no more roots than there were sign changes.

    Take one root out of U_s f and run the flow backwards. The result is related to f as g is to h in Lemma 1. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Heat Roots Lemma1.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma lemma2 (R : rcfType) (f : {poly R}) s : f != 0 -> 0 < s -> (count_roots (heat s f) <= sign_changes f)%N.
Proof.
rewrite -(heat_eq0 s) -{3}(heatK s f) /count_roots => + s_gt0; move: (heat s f).
apply: factor_ind => [q _ -> //|u a u0 IH].
rewrite (perm_size (real_roots_factor a u0)) heat_factor scaleNr.
by apply: leq_ltn_trans IH (lemma1 _ _ s_gt0); rewrite heat_eq0.
Qed.
