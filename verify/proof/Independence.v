(** The theorem: for k distinct points, the L_p are linearly independent on polynomials of degree at most 2k - 2.

    In a relation, take a point q of the highest level among those with a non-zero coefficient. Linear algebra gives a
    polynomial of low degree with double zeros at the others. The relation makes it vanish at q too, against Lemma 3. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Rbar Require Import Heat Lemma3.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Independence.
Variable R : rcfType.

Lemma common_zero (I : finType) (phi : I -> {scalar {poly R}}) :
  exists P : {poly R}, [/\ P != 0, (size P <= #|I|.+1)%N & forall i, phi i P = 0].
Proof.
pose M := \matrix_(n < #|I|.+1, i < #|I|) phi (enum_val i) 'X^n.
have /rowV0Pn[u /sub_kermxP uM u0] : kermx M != 0 by rewrite kermx_eq0 /row_free ltn_eqF // ltnS rank_leq_col.
exists (rVpoly u); split=> [||i]; [by rewrite (raddf_eq0 _ (can_inj rVpolyK)) | exact: size_poly |].
move/rowP/(_ (enum_rank i)): uM; rewrite !mxE => <-; rewrite [rVpoly u]poly_def linear_sum.
by apply: eq_bigr => n _; rewrite valK scalarZ mxE enum_rankK.
Qed.

Lemma double_zeros_exist (ps : seq (R * R)) :
  exists P : {poly R}, [/\ P != 0, (size P <= 2 * size ps + 1)%N & forall p, p \in ps -> double_zero P p].
Proof.
pose phi (i : bool * 'I_(size ps)) : {scalar {poly R}} :=
  let p := nth (0, 0) ps i.2 in if i.1 then [linear of L p] else [linear of L p \o @deriv R].
have [P [P0 small zero]] := common_zero phi; exists P; split=> // [|p pin].
  by rewrite card_prod card_bool card_ord in small; rewrite addn1.
have lt : (index p ps < size ps)%N by rewrite index_mem.
by move: (zero (true, Ordinal lt)) (zero (false, Ordinal lt)); rewrite /phi /= nth_index.
Qed.

Theorem independence (ps : seq (R * R)) (c : R * R -> R) : uniq ps ->
  (forall P : {poly R}, (size P < 2 * size ps)%N -> \sum_(p <- ps) c p * L p P = 0) -> forall p, p \in ps -> c p = 0.
Proof.
move=> ups relation p0 p0in; apply/eqP/contraT => cp0; pose used := [seq p <- ps | c p != 0].
have [q qin highest] := least_by (fun p : R * R => - p.2) p0 used.
have {}qin : q \in used by case/predU1P: qin => // ->; rewrite mem_filter cp0.
have [P [P0 small zeros]] := double_zeros_exist (rem q used).
suff : (2 * size (rem q used) + 1 < size P)%N by rewrite ltnNge small.
apply: (lemma3_further P0 (q := q)); first by rewrite -(perm_uniq (perm_to_rem qin)) filter_uniq.
  by move=> p pin; rewrite -ler_opp2 highest ?inE ?(mem_rem pin) ?orbT //; split; first exact: zeros.
have /relation : (size P < 2 * size ps)%N.
  apply: leq_ltn_trans small _; rewrite addn1 -add2n -mulnS leq_mul2l /=.
  by rewrite -[_.+1](perm_size (perm_to_rem qin)) size_filter count_size.
rewrite (bigID (fun p => c p == 0)) /= big1 => [|p /eqP->]; last exact: mul0r.
rewrite add0r -big_filter (big_rem q qin) /= big1_seq => [|p /zeros[-> _]]; last exact: mulr0.
by move: qin; rewrite addr0 mem_filter => /andP[/negPf cq _] /eqP; rewrite mulf_eq0 cq => /eqP.
Qed.

End Independence.
