(** The coefficient of t^n in exp(a t + b t^2), written as a sum with factorials, is L_(a, 2b)(z^n) / n!.

    Both sides obey the recurrence that comes from differentiating the exponential. This ties the equations of
    Statement.v to the heat flow. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Statement Heat.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Moments.
Variable R : rcfType.
Implicit Types a b : R.

Definition taylor a i := a ^+ i / i`!%:R.

Lemma factorial_neq0 n : n`!%:R != 0 :> R.
Proof. by rewrite pnatr_eq0 -lt0n fact_gt0. Qed.

Lemma taylorS a i : taylor a i.+1 *+ i.+1 = a * taylor a i.
Proof. by rewrite /taylor -[LHS]mulr_natr factS mulnC natrM invfM !mulrA mulfVK ?pnatr_eq0 // exprS. Qed.

(** The terms a^i b^k / (i! k!) with i < I, k < K and (i, k) in P. *)
Definition terms a b I K (P : rel nat) := \sum_(i < I) \sum_(k < K | P i k) taylor a i * taylor b k.

Lemma terms_wide a b I K I' K' (P : rel nat) : (I <= I')%N -> (K <= K')%N -> (forall i k, P i k -> i < I /\ k < K)%N ->
  terms a b I' K' P = terms a b I K P.
Proof.
move=> leI leK within; rewrite /terms (big_ord_widen I' (fun i => \sum_(k < K | P i k) taylor a i * taylor b k) leI).
rewrite [RHS]big_mkcond; apply: eq_bigr => i _; case: ifP => [_|out]; last by apply: big1 => k /within[]; rewrite out.
rewrite (big_ord_widen_cond K' (P i) (fun k => taylor a i * taylor b k) leK).
by apply: eq_bigl => k; apply/esym/andb_idr => /within[].
Qed.

Definition coefficient a b n := terms a b n.+1 n.+1 (fun i k => i + 2 * k == n)%N.

Lemma coefficient_wide a b n I K : (n < I)%N -> (n < K)%N ->
  terms a b I K (fun i k => i + 2 * k == n)%N = coefficient a b n.
Proof.
by move=> ltI ltK; apply: terms_wide => // i k /eqP<-; rewrite !ltnS leq_addr mul2n -addnn addnA leq_addl.
Qed.

Lemma coefficient0 a b : coefficient a b 0 = 1.
Proof. by rewrite /coefficient /terms big_ord1 big_mkcond big_ord1 /= /taylor !divr1 mulr1. Qed.

Lemma coefficient1 a b : coefficient a b 1 = a.
Proof.
rewrite /coefficient /terms; under eq_bigr do rewrite big_mkcond.
by rewrite !big_ord_recl !big_ord0 /= /taylor !divr1 !addr0 add0r mulr1.
Qed.

Lemma coefficientSS a b n : coefficient a b n.+2 *+ n.+2 = a * coefficient a b n.+1 + b *+ 2 * coefficient a b n.
Proof.
rewrite -(@coefficient_wide a b n.+1 n.+2 n.+3) // -(@coefficient_wide a b n n.+3 n.+2) //; last exact: ltnW.
rewrite /coefficient /terms -sumrMnl.
under eq_bigr => i _.
  rewrite -sumrMnl; under eq_bigr => k /eqP E do rewrite -[X in _ *+ X]E mulrnDr.
  by rewrite big_split over.
rewrite big_split /=; congr (_ + _).
  rewrite big_ord_recl big1 // add0r mulr_sumr; apply: eq_bigr => i _; rewrite mulr_sumr.
  by apply: eq_bigr => k _; rewrite -mulrnAl taylorS mulrA.
rewrite mulr_sumr; apply: eq_bigr => i _; rewrite mulr_sumr big_mkcond big_ord_recl /= if_same add0r [RHS]big_mkcond.
apply: eq_bigr => k _; rewrite /bump add1n {1}mulnS add2n !addnS !eqSS; case: ifP => // _.
by rewrite mulnC mulrnA -mulrnAr taylorS mulrCA mulrnAl.
Qed.

Theorem moment a b n : L (a, b *+ 2) 'X^n = coefficient a b n *+ n`!.
Proof.
rewrite /L heatXn [_.1]/= [_.2]/=; elim/ltn_ind: n => -[|[|n]] IH.
- by rewrite coefficient0 hornerC.
- by rewrite coefficient1 /= derivC scaler0 addr0 mul1r hornerX.
rewrite [heat_power _ _]iterS -/(heat_power _ _) heat_power_deriv hornerD hornerMX hornerZ hornerMn !IH //.
by rewrite [n.+2`!]factS mulrnA coefficientSS mulrnDl -mulrnA mulnC -factS -!mulrnAr mulrC.
Qed.

Lemma gaussian_rowE m (w a b : 'I_m -> R) n : gaussian_row w a b n = \sum_j w j * coefficient (a j) (b j) n.
Proof.
rewrite /gaussian_row addn1; apply: eq_bigr => j _; rewrite mulr_sumr; apply: eq_bigr => i _; rewrite mulr_sumr.
by apply: eq_bigr => k _; rewrite /taylor mulf_div natrM !mulrA.
Qed.

Lemma coefficient_origin n : coefficient 0 0 n = (n == 0)%N%:R.
Proof.
apply: (pmulrnI (fact_gt0 n)); rewrite /= -moment /L mul0rn heat_zero hornerXn expr0n.
by case: n => // n; rewrite mul0rn.
Qed.

End Moments.
