(** Lemma 1: for s > 0, h = (z - a) g - s g' changes sign more often than g.

    Just above a root of g, h and g have opposite signs, and just below it the same sign. So among the points where
    g h changes sign, each root of g has an odd number above it, and there is an odd number in all. Then there is one
    before, between and after the roots of g, and those are sign changes of h. *)
From mathcomp Require Import all_ssreflect all_algebra polyorder polyrcf.
From Rbar Require Import Heat Roots.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Lemma1.
Variable R : rcfType.

Lemma every_other (S C : seq R) n : sorted <%R C ->
  (forall c, c \in C -> [/\ c \in S, odd (count (> c) S) & (count (>= c) S <= n)%N]) -> odd n -> ((size C).*2 < n)%N.
Proof.
elim: C n => [|c C IH] n /= sortC all_c odd_n; first exact: odd_gt0.
have [cS odd_c le_n] := all_c c (mem_head _ _).
have below : ((size C).*2 < count (> c) S)%N.
  apply: IH (path_sorted sortC) _ odd_c => x xC; have [|xS odd_x _] := all_c x; first by rewrite inE xC orbT.
  by split=> //; apply: sub_count => y /=; apply: lt_le_trans (allP (lt_path_min sortC) x xC).
have : (count (> c) S < n)%N.
  apply: leq_trans le_n; rewrite !(permP (perm_to_rem cS)) /= ltxx lexx ltnS.
  by apply: sub_count => y /ltW.
rewrite leq_eqVlt => /predU1P[E|]; first by move: odd_n; rewrite -E /= odd_c.
exact: leq_trans.
Qed.

Variables (g : {poly R}) (a s : R).
Hypotheses (g0 : g != 0) (s_gt0 : 0 < s).
Let h := g * ('X - a%:P) + - s *: g^`().
Let size_h : size h = (size g).+1 := (size_step (- s) a g0).1.
Let lead_h : lead_coef h = lead_coef g := (size_step (- s) a g0).2.
Let h0 : h != 0. Proof. by rewrite -size_poly_gt0 size_h. Qed.
Let both := real_roots h ++ real_roots g.

Lemma at_root c : root g c -> odd (count_mem c both) /\ odd (count (> c) both).
Proof.
move=> gc; have [u uc gE] := mu_spec c g0; rewrite -mu_gt0 // in gc.
case mu: (\mu_c g) gc gE => [|e] // _ gE.
pose k := (u * ('X - a%:P) + - s *: u^`()) * ('X - c%:P) + (- s *+ e.+1) *: u.
have hE : h = k * ('X - c%:P) ^+ e.
  rewrite /h /k gE derivM deriv_exp derivXsubC mul1r /= [RHS]mulrDl -[in RHS]mulrA -exprS.
  by rewrite scalerDr addrA [in RHS]mulrDl mulrAC -!scalerAl mulrnAr -scalerMnr scalerMnl.
have sign_k : Num.sg k.[c] = - Num.sg u.[c].
  by rewrite hornerD hornerM hornerXsubC subrr mulr0 add0r hornerZ sgrM sgrMn sgrN gtr0_sg // mul1r mulN1r.
have kc : ~~ root k c by rewrite rootE -sgr_eq0 sign_k oppr_eq0 sgr_eq0.
rewrite !count_cat !count_real_roots // mu; split; first by rewrite hE cofactor_XsubC_mu // addnS addnn /= odd_double.
move: sign_k; rewrite (sign_beside_root e kc) (sign_beside_root e.+1 uc) -hE -gE lead_h -mulNr.
move/mulIf; rewrite sgr_eq0 lead_coef_eq0 => /(_ g0).
by rewrite -signr_odd -[in RHS]signr_odd -signrN oddD => /signr_inj->; case: (odd _).
Qed.

Lemma more_changes_than_roots : (size (rootsR g) < sign_changes h)%N.
Proof.
have total : odd (size (odd_entries both)).
  rewrite -count_predT odd_count_entries count_predT size_cat.
  move: (count_roots_size h0).2 (count_roots_size g0).2; rewrite size_h /count_roots !oddD /=.
  by do 3!case: (odd _).
have : ((size (rootsR g)).*2 < size (odd_entries both))%N.
  apply: (@every_other (odd_entries both)) total; first exact: sorted_roots.
  by move=> c; rewrite mem_rootsR // mem_odd_entries odd_count_entries count_size => /at_root[].
rewrite -addnn -addnS -(leq_add2l (size (rootsR g)) _ (sign_changes h)) => /leq_trans; apply.
rewrite -size_cat; apply: uniq_leq_size (odd_entries_uniq _) _ => x.
rewrite mem_cat !mem_odd_entries count_cat mem_rootsR // (count_real_roots x g0).
by have [//|/muNroot->] := boolP (root g x); rewrite addn0.
Qed.

Lemma lemma1 : (sign_changes g < sign_changes (g * ('X - a%:P) - s *: g^`()))%N.
Proof.
rewrite -scaleNr; apply: leq_ltn_trans more_changes_than_roots.
apply: uniq_leq_size (odd_entries_uniq _) _ => x.
by rewrite mem_odd_entries count_real_roots // mem_rootsR // -mu_gt0 // => /odd_gt0.
Qed.

End Lemma1.
