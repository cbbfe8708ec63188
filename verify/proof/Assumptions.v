(** check.sh fails unless Coq answers each line below with "Closed under the global context". *)
From Rbar Require Statement Main Rule LowerBound Lemma3 Examples.

Definition final_theorem : Statement.r_is_2m_statement := Main.r_is_2m.

Print Assumptions final_theorem.
Print Assumptions Rule.rule_one_mixture.
Print Assumptions Rule.rule_two_mixtures.
Print Assumptions LowerBound.gauss_hermite.
Print Assumptions Lemma3.lemma3.
Print Assumptions Examples.in_the_algebraic_numbers.
Print Assumptions Examples.witness_misses_order_4.
Print Assumptions Examples.a_row_with_x.
