(** The paper's system is solvable exactly when its rows without x are, in any dimension d.

    The rows with l1 = 0 are those rows, with w_j = p5_j^2. All the others vanish when p1 = p2 = 0. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Statement.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Softmax.
Variables (R : rcfType) (d m : nat).
Lemma total_eq0 (l : 'I_d -> nat) : reflect (forall u, l u = 0%N) (total l == 0%N).
Proof. by rewrite sum_nat_eq0; apply: (iffP forallP) => zero u; apply/eqP; apply: zero. Qed.

Lemma row_without_x p1 p2 (p3 p4 p5 : 'I_m -> R) (l1 : 'I_d -> nat) l2 : total l1 = 0%N ->
  softmax_row p1 p2 p3 p4 p5 l1 l2 = gaussian_row (fun j => p5 j ^+ 2) p3 p4 l2.
Proof.
move=> /[dup] /eqP/total_eq0 zero; rewrite /softmax_row => ->; apply: eq_bigr => j _.
pose only : {ffun 'I_d -> 'I_1} := [ffun=> ord0].
have is_only alpha : alpha == only by apply/eqP/ffunP => u; rewrite !ord1.
have none u : @entries d 0 only u = 0%N by rewrite /entries ffunE.
rewrite (big_pred1 only) => [|alpha]; last by rewrite /= is_only.
rewrite (big_pred1 only) => [|alpha]; last by rewrite /= is_only; apply/forallP => u; rewrite zero !ord1.
have /total_eq0/eqP-> := none; apply: eq_bigr => i _; apply: eq_bigr => k _.
by rewrite /power /factorials !big1 ?mulr1 ?mul1n // => u _; rewrite none.
Qed.

Lemma row_with_x (p3 p4 p5 : 'I_m -> R) (l1 : 'I_d -> nat) l2 : total l1 != 0%N ->
  softmax_row (fun _ _ => 0) (fun _ _ => 0) p3 p4 p5 l1 l2 = 0.
Proof.
move=> some; apply: big1 => j _; apply: big1 => alpha1 _; apply: big1 => alpha2 /forallP sum.
apply: big1 => i _; apply: big1 => k _; rewrite -[_ * power _ (entries alpha2)]mulrA /power -big_split /=.
under eq_bigr do rewrite -exprD (eqP (sum _)).
by rewrite prodrXr expr0n (negPf some) mulr0 !mul0r.
Qed.

Theorem softmax_is_gaussian r : @softmax_solvable R d m r <-> @gaussian_solvable R m r.
Proof.
split=> [[p1 [p2 [p3 [p4 [p5 [nonzero [nontrivial rows]]]]]]]|[w [a [b [positive [nontrivial rows]]]]]].
  exists (fun j => p5 j ^+ 2), p3, p4; split=> [j|]; first by rewrite exprn_even_gt0 ?nonzero.
  have zero : @total d (fun=> 0%N) = 0%N by apply/eqP/total_eq0.
  by split=> // l range; rewrite -(row_without_x p1 p2 _ _ _ _ zero) rows ?zero.
exists (fun _ _ => 0), (fun _ _ => 0), a, b, (fun j => Num.sqrt (w j)).
split=> [j|]; first by rewrite gt_eqF ?sqrtr_gt0.
split=> // l1 l2; have [zero|/row_with_x-> //] := eqVneq (total l1) 0%N.
rewrite zero row_without_x // => /rows row; rewrite -[RHS]row; apply: eq_bigr => j _.
by rewrite sqr_sqrtr ?ltW.
Qed.

End Softmax.
