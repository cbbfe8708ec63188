(** The definitions of Statement.v are not vacuous: rows of given numbers are worked out, and come to what they should.

    Nothing here uses the heat flow or the bounds. The sums are carried over to the rationals, where Coq can add. *)
From mathcomp Require Import all_ssreflect all_algebra realalg.
From Rbar Require Import Statement.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Examples.
Variable R : rcfType.

Definition column m (values : seq rat) (j : 'I_m) : R := ratr values`_j.
Definition upto n (P : pred nat) (F : nat -> rat) := foldr (fun i sum => if P i then F i + sum else sum) 0 (iota 0 n).

Lemma ratr_upto n P F : ratr (upto n P F) = \sum_(i < n | P i) ratr (F i) :> R.
Proof. by rewrite -rmorph_sum -big_mkord /index_iota subn0 unlock. Qed.

Lemma sum_one_entry n (P : pred {ffun 'I_1 -> 'I_n}) (F : _ -> R) :
  \sum_(alpha | P alpha) F alpha = \sum_(i | P [ffun=> i]) F [ffun=> i].
Proof.
apply: reindex; exists (fun alpha : {ffun _} => alpha ord0) => [i|alpha] _; first by rewrite ffunE.
by apply/ffunP => u; rewrite ffunE (ord1 u).
Qed.

(** The paper's equation for d = 1, as a program. *)
Definition computed_row m (p1 p2 p3 p4 p5 : seq rat) l1 l2 :=
  upto m xpredT (fun j => upto (l1 + 1) xpredT (fun a1 => upto (l1 + 1) (fun a2 => a1 + a2 == l1)%N (fun a2 =>
  upto (l2 + 1) xpredT (fun a3 => upto (l2 + 1) (fun a4 => a2 + a3 + 2 * a4 == l2)%N (fun a4 =>
    p5`_j ^+ 2 * p1`_j ^+ a1 * p2`_j ^+ a2 * p3`_j ^+ a3 * p4`_j ^+ a4 / (a1`! * a2`! * a3`! * a4`!)%:R))))).

Definition row m p1 p2 p3 p4 p5 :=
  @softmax_row R 1 m (fun j _ => column p1 j) (fun j _ => column p2 j) (column p3) (column p4) (column p5).

Lemma rowE m p1 p2 p3 p4 p5 l1 l2 : row m p1 p2 p3 p4 p5 l1 l2 = ratr (computed_row m p1 p2 p3 p4 p5 (l1 ord0) l2).
Proof.
rewrite /row /softmax_row [total l1]big_ord1 ratr_upto; apply: eq_bigr => j _.
rewrite sum_one_entry ratr_upto; apply: eq_bigr => a1 _.
rewrite sum_one_entry ratr_upto; apply: eq_big => [a2|a2 _].
  by apply/forallP/idP => [/(_ ord0)|+ u]; rewrite ?(ord1 u) !ffunE.
rewrite ratr_upto; apply: eq_bigr => a3 _; rewrite ratr_upto /total /power /factorials !big_ord1 /entries !ffunE.
by apply: eq_bigr => a4 _; rewrite fmorph_div rmorph_nat 4!rmorphM !rmorphX.
Qed.

(** Two experts with p3 = (1, -1), p4 = (-1/2, -1/2), p5 = (1, 1) and p1 = p2 = 0. *)
Let half : rat := 2%:R^-1.
Definition witness := row 2 [::] [::] [:: 1; -1] [:: - half; - half] [:: 1; 1].

Example witness_solves_order_3 l1 l2 : (1 <= total l1 + l2 <= 3)%N -> witness l1 l2 = 0.
Proof.
rewrite /witness rowE /total big_ord1 => range; apply/eqP; rewrite fmorph_eq0.
by case: (l1 ord0) l2 range => [|[|[|[|k]]]] [|[|[|[|l]]]] //; vm_compute.
Qed.

Example witness_misses_order_4 : witness (fun=> 0%N) 4 = ratr (- 6%:R^-1).
Proof. by rewrite /witness rowE; congr ratr; apply/eqP; vm_compute. Qed.

Example two_experts_solve_order_3 : @softmax_solvable R 1 2 3.
Proof.
do 5!eexists; split; last split; last exact: witness_solves_order_3.
  by case=> [[|[|j]] lt] //; rewrite fmorph_eq0.
by exists ord0; rewrite fmorph_eq0.
Qed.

(** The row of x t^2 is p5^2 (p1 (p3^2 / 2 + p4) + p2 p3). Here that is 9 (5 (2 + 1) + 7 * 2). *)
Example a_row_with_x : row 1 [:: 5%:R] [:: 7%:R] [:: 2%:R] [:: 1] [:: 3%:R] (fun=> 1%N) 2 = ratr 261%:R.
Proof. by rewrite rowE; congr ratr; apply/eqP; vm_compute. Qed.

End Examples.

(** There is a real closed field for all this to be about: the real algebraic numbers. *)
Example in_the_algebraic_numbers : softmax_solvable 1 2 3 := two_experts_solve_order_3 [rcfType of realalg].
