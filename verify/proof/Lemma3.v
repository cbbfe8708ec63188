(** Lemma 3: each double zero of the heat flow of P costs two degrees, and a further zero at the last level one more.

    Follow U_v P upwards through the levels v. A multiple root adds at least 2 to the roots beyond the sign changes,
    and by Lemma 2 only the sign changes survive to the next level. *)
From mathcomp Require Import all_ssreflect all_algebra polyorder.
From Rbar Require Import Heat Roots Lemma2.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Lemma3.
Variable R : rcfType.
Implicit Types (p q : R * R) (ps : seq (R * R)).

Lemma least_by (T : eqType) (key : T -> R) x s : exists2 y, y \in x :: s & forall z, z \in x :: s -> key y <= key z.
Proof.
elim: s x => [|x' s IH] x; first by exists x => [|z /[!inE] /eqP->]; rewrite ?mem_head.
have [y ys least] := IH x'; have [le|/ltW le] := leP (key x) (key y).
  by exists x => [|z /predU1P[->//|/least]]; [exact: mem_head | exact: le_trans].
by exists y => [|z /predU1P[->//|/least//]]; rewrite inE ys orbT.
Qed.

Variable P : {poly R}.
Hypothesis P0 : P != 0.

Definition double_zero p := L p P = 0 /\ L p P^`() = 0.

Let flow0 v : heat v P != 0. Proof. by rewrite heat_eq0. Qed.

Lemma later_roots u v : u < v -> (count_roots (heat v P) <= sign_changes (heat u P))%N.
Proof. by rewrite -subr_gt0 => /(lemma2 (flow0 u)); rewrite heat_add subrK. Qed.

Lemma double_zero_mu p : double_zero p -> (2 <= \mu_(p.1) (heat p.2 P))%N.
Proof.
rewrite /double_zero /L heat_deriv => -[/rootP/factor_theorem[u E]].
rewrite E derivM derivXsubC mulr1 hornerD hornerM hornerXsubC subrr mulr0 add0r => /rootP ua.
have u0 : u != 0 by apply: contraNneq (flow0 p.2) => u0; rewrite E u0 mul0r.
by rewrite mu_factor // eqxx ltnS mu_gt0.
Qed.

(** The roots at one level: the double zeros twice, and any list [xs] of roots that leaves room for them. *)
Lemma one_level v ps xs : uniq ps -> (forall p, p \in ps -> double_zero p) -> uniq xs ->
  (forall x, x \in xs -> (2 * ((x, v) \in ps) < \mu_x (heat v P))%N) ->
  (2 * count (fun p => p.2 == v) ps + size xs <= count_roots (heat v P))%N.
Proof.
move=> ups zeros uxs room; pose ds := [seq p.1 | p <- ps & p.2 == v].
have count_ds x : count_mem x ds = ((x, v) \in ps).
  by rewrite -count_uniq_mem // count_map count_filter; apply: eq_count => -[].
have := @count_roots_ge _ (heat v P) (ds ++ ds ++ xs) (flow0 v).
rewrite !size_cat size_map size_filter addnA addnn -mul2n; apply=> x.
rewrite !count_cat count_ds count_uniq_mem // addnA addnn -mul2n.
have [/room|_] := boolP (x \in xs); first by rewrite addn1.
by have [/zeros/double_zero_mu|] := boolP ((x, v) \in ps).
Qed.

Lemma all_levels top xs ps :
  uniq xs -> (forall x, x \in xs -> L (x, top) P = 0 /\ (x, top) \notin ps) ->
  uniq ps -> (forall p, p \in ps -> double_zero p /\ p.2 <= top) ->
  exists2 v, v \in top :: map snd ps & (2 * size ps + size xs <= count_roots (heat v P))%N.
Proof.
move=> uxs; have [n] := ubnP (size ps); elim: n ps => // n IH ps lt_n simple ups zeros.
have double p (pin : p \in ps) := (zeros p pin).1.
have [v vin least] := least_by id top (map snd ps); exists v => //.
have above p : p \in ps -> v <= p.2 by move=> pin; rewrite least // inE map_f ?orbT.
have [E|ne] := eqVneq v top.
  have /eqP<- : count (fun p => p.2 == v) ps == size ps.
    by rewrite -all_count; apply/allP => p pin; rewrite eq_le above // E (zeros p pin).2.
  by apply: one_level => // x; rewrite E => /simple[/rootP r /negPf->]; rewrite mu_gt0.
pose rest := [seq p <- ps | p.2 != v].
have sizes : size ps = (count (fun p => p.2 == v) ps + size rest)%N by rewrite size_filter count_predC.
have [||||v' vin' le] := IH rest.
- rewrite -ltnS (leq_trans _ lt_n) // ltnS sizes -add1n leq_add2r -has_count.
  by move: vin; rewrite inE (negPf ne) => /mapP[p pin E]; apply/hasP; exists p; rewrite ?E.
- by move=> x /simple[? /negPf out]; rewrite mem_filter out andbF.
- exact: filter_uniq.
- by move=> p; rewrite mem_filter => /andP[_ /zeros].
have later : v < v'.
  case/predU1P: vin' => [->|/mapP[p]]; first by rewrite lt_neqAle ne least ?mem_head.
  by rewrite mem_filter => /andP[ne' /above le'] ->; rewrite lt_def ne'.
apply: leq_trans (@one_level v ps (odd_entries (real_roots (heat v P))) ups double (odd_entries_uniq _) _).
  by rewrite sizes mulnDr -addnA leq_add2l (leq_trans le) ?later_roots.
move=> x; rewrite mem_odd_entries count_real_roots //.
have [/double/double_zero_mu /=|_ /odd_gt0 //] := boolP ((x, v) \in ps).
by case: (\mu_x _) => [|[|[]]].
Qed.

(** The size of a polynomial is its degree plus one. *)
Let roots_lt_size v n : (n <= count_roots (heat v P) -> n < size P)%N.
Proof. by move/leq_ltn_trans; apply; rewrite -(size_heat v P) (count_roots_size _).1. Qed.

Lemma lemma3 ps : uniq ps -> (forall p, p \in ps -> double_zero p) -> (2 * size ps < size P)%N.
Proof.
move=> ups zeros; have [q _ highest] := least_by (fun p => - p.2) (0, 0) ps.
have [//|//|//||v _ /roots_lt_size] := @all_levels q.2 [::] ps; last by rewrite addn0.
by move=> p pin; rewrite -ler_opp2 highest ?inE ?pin ?orbT //; split; first exact: zeros.
Qed.

Lemma lemma3_further ps q : uniq (q :: ps) -> (forall p, p \in ps -> double_zero p /\ p.2 <= q.2) -> L q P = 0 ->
  (2 * size ps + 1 < size P)%N.
Proof.
case: q => a top /andP[out ups] zeros Lq.
by have [//||//|//|v _ /roots_lt_size //] := @all_levels top [:: a] ps => x /[!inE] /eqP->.
Qed.

End Lemma3.
