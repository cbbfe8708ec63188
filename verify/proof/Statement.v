(** What is proved: r(m) = 2m for the softmax-gated Gaussian mixture of experts.

    This file only defines. Compare it with the system of Nguyen, Nguyen and Ho, "Demystifying Softmax Gating Function
    in Gaussian Mixture of Experts" (NeurIPS 2023). Main.v proves [r_is_2m_statement].

    Notation: ['I_n] is the set 0, ..., n - 1; [x ^+ n] is a power; [n`!] is a factorial; [n%:R] is the whole number n
    in the field; [(...)%N] is arithmetic of whole numbers; [\sum_(i : T | P) F] adds F over the i in T that meet P. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
Local Open Scope ring_scope.

Section Systems.
(** Any real closed field, such as the real numbers. *)
Context {R : rcfType}.

(** The rows without x. This is the coefficient of t^l in the sum over j of w_j exp(a_j t + b_j t^2). *)
Definition gaussian_row {m} (w a b : 'I_m -> R) (l : nat) : R :=
  \sum_(j : 'I_m) \sum_(i : 'I_(l + 1)) \sum_(k : 'I_(l + 1) | (i + 2 * k == l)%N)
    w j * a j ^+ i * b j ^+ k / (i`! * k`!)%:R.

Definition gaussian_solvable (m r : nat) : Prop :=
  exists w a b : 'I_m -> R,
    (forall j, 0 < w j) /\ (exists j, a j != 0) /\ forall l, (1 <= l <= r)%N -> gaussian_row w a b l = 0.

(** For multi-indices with d entries: |alpha|, alpha!, and p^alpha. *)
Definition total {d} (alpha : 'I_d -> nat) : nat := (\sum_(u : 'I_d) alpha u)%N.
Definition factorials {d} (alpha : 'I_d -> nat) : nat := (\prod_(u : 'I_d) (alpha u)`!)%N.
Definition power {d} (p : 'I_d -> R) (alpha : 'I_d -> nat) : R := \prod_(u : 'I_d) p u ^+ alpha u.

(** The multi-indices with entries from 0 to n. *)
Notation multi_index d n := {ffun 'I_d -> 'I_(n + 1)}.
Definition entries {d n} (alpha : multi_index d n) (u : 'I_d) : nat := alpha u.

(** The paper's equation for (l1, l2). Its conditions on the alphas imply the ranges that make these sums finite. *)
Definition softmax_row {d m} (p1 p2 : 'I_m -> 'I_d -> R) (p3 p4 p5 : 'I_m -> R) (l1 : 'I_d -> nat) (l2 : nat) : R :=
  \sum_(j : 'I_m)
  \sum_(alpha1 : multi_index d (total l1))
  \sum_(alpha2 : multi_index d (total l1) | [forall u, alpha1 u + alpha2 u == l1 u]%N)
  \sum_(alpha3 : 'I_(l2 + 1))
  \sum_(alpha4 : 'I_(l2 + 1) | (total (entries alpha2) + alpha3 + 2 * alpha4 == l2)%N)
    p5 j ^+ 2 * power (p1 j) (entries alpha1) * power (p2 j) (entries alpha2) * p3 j ^+ alpha3 * p4 j ^+ alpha4
    / (factorials (entries alpha1) * factorials (entries alpha2) * alpha3`! * alpha4`!)%:R.

(** The system of order r has a non-trivial solution: no p5_j is zero, and some p3_j is not. *)
Definition softmax_solvable (d m r : nat) : Prop :=
  exists (p1 p2 : 'I_m -> 'I_d -> R) (p3 p4 p5 : 'I_m -> R),
    (forall j, p5 j != 0) /\ (exists j, p3 j != 0) /\
    forall l1 l2, (1 <= total l1 + l2 <= r)%N -> softmax_row p1 p2 p3 p4 p5 l1 l2 = 0.

End Systems.

Definition r_is_2m_statement : Prop :=
  forall (R : rcfType) (d m r : nat), (2 <= m)%N -> (@softmax_solvable R d m r <-> (r < 2 * m)%N).
