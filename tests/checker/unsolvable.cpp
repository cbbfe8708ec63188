// Evidence that a family is unsolvable. Most rejected claims here are false, and one precondition stops each.
#include "checker/certificate.hpp"

using namespace rbar::test;

namespace {

Run refute(const string& system, const string& sizes, const string& steps) {
    return check(system, "'verdict': 'unsolvable', " + sizes, "'type': 'refutation', 'steps': [" + steps + "]");
}

string theorem(const string& restriction = "'t': 't'", int degree = 1, const string& face = "") {
    return "{'rule': 'theorem', 'series': 0, 'restrict': {" + restriction + "}, 'degree': " + std::to_string(degree) +
           ", 'face': {" + face + "}},";
}

string substitute(const string& values) { return "{'rule': 'substitute', 'values': {" + values + "}},"; }
string row(const string& monomial) { return "{'series': 0, 'monomial': '" + monomial + "'}"; }
string row_step(const string& monomial) { return "{'rule': 'row', " + row(monomial).substr(1) + ","; }

string square(const string& monomial, const string& factor, const string& coefficient, const string& base,
              const string& zeros = "") {
    return "{'rule': 'squares', 'rows': [{'factor': '" + factor + "', " + row(monomial).substr(1) + "], 'zeros': [" +
           zeros + "], 'squares': [{'coefficient': '" + coefficient + "', 'base': '" + base + "'}]},";
}

string system_step(const string& rows, const string& proof) {
    return "{'rule': 'system', 'rows': [" + rows + "], 'proof': [" + proof + "]}";
}

string inverse(const string& coefficients, const string& values) {
    return "{'rule': 'inverse', 'coefficients': [" + coefficients + "], 'values': {" + values + "}}";
}

const string trivial = "{'rule': 'trivial'}";
const string finish = substitute("'a': '0'") + trivial;
const string order4 = "'m': 2, 'r': 4", every = "'m': '2..', 'r': '2*m'", both = "'x': 'x', 't': 't'";

}  // namespace

TEST_CASE("the theorem needs order 2*m*e, and is named in the output") {
    const Run run = refute(gaussian, order4, theorem() + finish);
    HOLDS(run);
    CHECK(has(run.out, "heat-flow theorem, proved in Coq as Rule.rule_one_mixture"));
    HOLDS(refute(softmax, "'m': 500, 'r': 1000, 'd': 1000", theorem() + substitute("'p3': '0'") + trivial));
    REJECTED(refute(gaussian, "'m': 2, 'r': 3", theorem() + finish), "steps[0]: rule 'theorem': it needs order 4");
    REJECTED(refute(gaussian, "'m': 2, 'r': 'all'", theorem() + finish), "only for solvable");
    const string doubled = family("exp(a*x*t + b*x^2*t^2)");
    HOLDS(refute(doubled, "'m': 2, 'r': 8", theorem(both, 2) + finish));
    REJECTED(refute(doubled, "'m': 2, 'r': 7", theorem(both, 2) + finish), "needs order 8");
    REJECTED(refute(doubled, "'m': 2, 'r': 7", theorem(both, 1) + finish), "neither e nor 2*e");
    REJECTED(refute(doubled, "'m': 2, 'r': 7", theorem("'x': '1', 't': 't'") + finish), "not a linear form");
}

TEST_CASE("the theorem needs a number times exp of two terms") {
    HOLDS(refute(family("-3*exp(a*t)*exp(b*t^2)"), order4, theorem() + finish));
    HOLDS(refute(family("exp(a*t + b*t^2 + c*t^5)"), order4, theorem() + finish));
    HOLDS(refute(family("2*exp(a*t + b*t^2) + c*t^5"), order4, theorem() + finish));
    REJECTED(refute(family("2*exp(a*t + b*t^2) + c*t^4"), order4, theorem() + finish), "term in t^4");
    REJECTED(refute(family("(1 + c)*exp(a*t + b*t^2)"), order4, theorem() + finish), "not a non-zero number");
    REJECTED(refute(family("0*exp(a*t + b*t^2)"), order4, theorem() + finish), "not a non-zero number");
    REJECTED(refute(family("exp(a*t + b*t^2 + c*t^3)"), order4, theorem() + finish), "term in t^3");
    REJECTED(refute(family("exp(a*t + b*t^2)", "'weights': ['1', '-1']"), order4, theorem() + finish),
             "must be positive");
}

TEST_CASE("a face drops terms of positive weight only") {
    const string system = family("exp(a*t + b*t^2 + c*x^3)");
    HOLDS(refute(system, order4, theorem(both, 1, "'x': 1") + finish));
    REJECTED(refute(system, order4, theorem(both, 1, "'x': -1") + finish), "weight is negative");
    REJECTED(refute(system, order4, theorem(both, 1, "'x': 1, 't': 1") + finish), "a is not known to be zero");
}

TEST_CASE("the theorem kills coefficients, not unknowns") {
    const string shifted = family("exp((a - c)*t + b*t^2)");
    REJECTED(refute(shifted, order4, theorem() + finish), "a is not known to be zero");
    REJECTED(refute(shifted, order4, theorem() + substitute("'a': 'c'") + trivial), "a does not have the value 0");
    HOLDS(refute(family("exp((a - c)*t + 2*c*t^2)"), order4,
                 theorem() + substitute("'a': 'c'") + substitute("'c': '0'") + trivial));
    REJECTED(refute(shifted, order4, theorem() + substitute("'a': 'c', 'c': 'a'") + trivial), "a value uses");
    REJECTED(refute(shifted, order4, theorem() + substitute("'a': 'a'") + trivial), "a value uses");
    REJECTED(refute(shifted, order4, theorem() + substitute("'a': 'c'") + substitute("'c': 'a'") + trivial),
             "a value uses");
    REJECTED(refute(shifted, order4, theorem() + substitute("'a': 'c'") + finish), "already has a value");
    HOLDS(refute(family("exp(t)"), order4, theorem() + trivial));

    const auto with_p1 = [](const string& values) {
        return refute(
            "'variables': ['x'], 'unknowns': ['p'], 'vectors': ['x', 'p'], 'nontrivial': ['p'], 'series': 'exp(dot(p, "
            "x))'",
            order4 + ", 'd': 2", theorem("'x_1': 'x_1', 'x_2': 'x_2'") + substitute(values) + trivial);
    };
    HOLDS(with_p1("'p_1': '0', 'p_2': '0'"));
    REJECTED(with_p1("'p_1': '0'"), "p_2 does not have the value 0");
}

TEST_CASE("for every m, nothing is truncated and every bound holds for every m") {
    HOLDS(refute(gaussian, every, theorem() + finish));
    HOLDS(refute(family("(1 + c*t)*sqrt(4*exp(a*t + b*t^2))/(2 + 2*c*t)"), every, theorem() + finish));
    REJECTED(refute(gaussian, "'m': '2..', 'r': 'm + 100'", theorem() + finish), "large m");
    REJECTED(refute(gaussian, "'m': '2..', 'r': 100", theorem() + finish), "large m");
    REJECTED(refute(gaussian, "'m': '2..', 'r': '3*m - 3'", theorem() + finish), "needs order 4");
    REJECTED(refute(family("exp(a*t + b*t^2 + c*t^5)"), every, theorem() + finish), "term in t^5");
    REJECTED(refute(family("exp(a*t + b*t^2) + c*t^5"), every, theorem() + finish), "closed form");
    REJECTED(refute(family("a*t"), "'m': '1..', 'r': 1", row_step("t") + finish), "m = 1");
    REJECTED(refute(family("a*t"), "'m': '1..', 'r': 1", system_step(row("t"), absurd)), "single m");
    REJECTED(refute(family("exp(a*t)", "'weights': ['1', '2']"), every, theorem() + finish), "single m");
    REJECTED(refute(gaussian, every + ", 'against': 2", theorem() + finish), "single m");
}

TEST_CASE("squares and single rows") {
    const string simple = family("exp(a*t)"), order2 = "'m': 3, 'r': 2";
    const Run run = refute(simple, order2, square("t^2", "2", "1", "a") + finish);
    HOLDS(run);
    CHECK(has(run.out, "exact arithmetic only"));
    CHECK_FALSE(has(run.out, "theorem"));
    HOLDS(refute(family("exp(a*t - a^2*t^2/2)"), order4,
                 square("t^4", "-12", "1", "a^2") +
                     "{'rule': 'component', 'zeros': ['3*a^2'], 'proof': [{'rule': 'derive', 'combination': "
                     "[{'equation': 0, 'factor': '1'}], 'gives': 'a'}, " +
                     absurd + "]}"));
    REJECTED(refute(simple, order2, "{'rule': 'component', 'zeros': ['a'], 'proof': [" + absurd + "]}"),
             "not known to be zero");
    REJECTED(refute(simple, order2, "{'rule': 'component', 'proof': [" + absurd + "]}"), "no contradiction");
    REJECTED(refute(simple, "'m': 3, 'r': 1", square("t^2", "2", "1", "a") + finish), "degree 2");
    REJECTED(refute(simple, order2, square("1", "1", "1", "1") + trivial), "degree 0");
    REJECTED(refute(simple, order2, square("t^2 + t", "2", "1", "a") + finish), "not a monomial");
    REJECTED(refute(gaussian, order2, square("t^2", "2", "1", "a") + finish), "differ by 2*b");
    REJECTED(refute(simple, order2, square("t", "0", "0", "a") + finish), "must be positive");
    REJECTED(refute(simple, order2, square("t", "a", "1", "a") + finish), "'a' has no meaning");

    const string with_b = square("t^2", "2", "1", "a", "{'polynomial': 'b', 'factor': '-2'}") + finish;
    HOLDS(refute(family("exp(a*t + b*t^2 + b*x)"), order2, square("x^2", "2", "1", "b") + with_b));
    REJECTED(refute(gaussian, order2, with_b), "b is not known to be zero");

    HOLDS(refute(gaussian, "'m': 1, 'r': 1", row_step("t") + finish));
    REJECTED(refute(gaussian, "'m': 2, 'r': 1", row_step("t") + finish), "m = 1");
}

TEST_CASE("only the last step closes a proof") {
    REJECTED(refute(gaussian, order4, ""), "no steps");
    REJECTED(refute(gaussian, order4, "{'rule': 'substitute'}"), "does not close");
    REJECTED(refute(gaussian, order4, theorem() + finish + "," + trivial), "steps follow");
    REJECTED(refute(gaussian, order4, "{'rule': 'obvious'}"), "no such rule");
}

TEST_CASE("a system step sums rows over the components") {
    const string order2 = "'m': 2, 'r': 2";
    const string squares =
        "{'rule': 'squares', 'combination': [{'equation': 0, 'factor': '2'}], 'squares': ["
        "{'coefficient': '1', 'positives': [0], 'base': 'a_1'}, {'coefficient': '1', 'positives': [1], 'base': "
        "'a_2'}]},";
    HOLDS(refute(family("exp(a*t)"), order2, system_step(row("t^2"), squares + absurd)));
    REJECTED(refute(gaussian, order2, system_step(row("t^2"), squares + absurd)), "differ by");
    REJECTED(refute(gaussian, order2, system_step(row("t"), absurd)), "no contradiction");
    HOLDS(refute(softmax, "'m': 1, 'r': 1, 'd': 2",
                 system_step(row("x_2") + "," + row("t"),
                             "{'rule': 'derive', 'combination': [{'equation': 0, 'factor': '1'}], 'gives': 'p1_1_2'},"
                             "{'rule': 'derive', 'combination': [{'equation': 1, 'factor': '1'}], 'gives': 'p3_1'}," +
                                 absurd)));

    // With a list of weights the components are not alike, so showing a_1 = 0 is not enough.
    const auto sum_of_squares = [&](const string& weights, const string& second) {
        return refute(family("a^2*t", "'weights': " + weights), order2,
                      system_step(row("t"),
                                  "{'rule': 'squares', 'combination': [{'equation': 0, 'factor': '1'}], 'squares': "
                                  "[{'coefficient': '1', 'base': 'a_1'}, " +
                                      second +
                                      "]},"
                                      "{'rule': 'drop', 'equations': [2]}," +
                                      absurd));
    };
    HOLDS(sum_of_squares("'equal'", "{'coefficient': '1', 'base': 'a_2'}"));
    REJECTED(sum_of_squares("['1', '2']", "{'coefficient': '2', 'base': 'a_2'}"), "no contradiction");
}

TEST_CASE("against a second mixture, the coefficients must determine every unknown") {
    const auto two = [](const string& series) {
        return "'variables': ['x', 't'], 'unknowns': ['a', 'b'], 'nontrivial': ['a'], 'series': '" + series + "'";
    };
    const string normal = two("exp(a*t + b*t^2)"), sizes = "'m': 2, 'against': 2, 'r': 6";
    const string recover = inverse("'a', '2*b'", "'a': 'c1', 'b': 'c2/2'");
    HOLDS(refute(normal, sizes, theorem() + recover));
    REJECTED(refute(normal, "'m': 2, 'against': 2, 'r': 5", theorem() + recover), "needs order 6");
    REJECTED(refute(gaussian, sizes, theorem() + recover), "do not recover c");
    REJECTED(refute(two("exp(a*t + b^2*t^2)"), sizes, theorem() + recover), "not a coefficient");
    REJECTED(refute(two("exp(a*t + b^2*t^2)"), sizes, theorem() + inverse("'a', 'b^2'", "'a': 'c1', 'b': 'c2'")),
             "do not recover b");
    REJECTED(refute(two("exp(a*t + b^2*t^2)"), sizes, theorem() + inverse("", "'a': 'a', 'b': 'b'")), "no meaning");
    REJECTED(refute(two("exp(a*t) + exp(b*x) - 1"), sizes, theorem() + theorem("'x': 'x'") + recover), "not allowed");
    REJECTED(refute(normal, sizes, theorem() + finish), "not allowed");
    REJECTED(refute(two("exp(a*t)"), sizes, square("t^2", "2", "1", "a") + finish), "not allowed");
    REJECTED(refute(normal, sizes, recover), "not allowed");
    REJECTED(refute(normal, order4, theorem() + recover), "no such rule");
}

TEST_CASE("against a second mixture, a system step must make all moments agree") {
    const string one = "'variables': ['t'], 'unknowns': ['a'], 'series': 'exp(a*t)'",
                 rows = row("t") + "," + row("t^2");
    HOLDS(refute(one, "'m': 2, 'against': 1, 'r': 2", system_step(rows, absurd)));
    REJECTED(refute(one, "'m': 2, 'against': 2, 'r': 2", system_step(rows, absurd)), "no contradiction");
    REJECTED(refute(family("exp(a*t)"), "'m': 2, 'against': 1, 'r': 2", system_step(rows, absurd)), "no contradiction");
    const auto gives = [](const string& equation, const string& p) {
        return "{'rule': 'derive', 'combination': [{'equation': " + equation + ", 'factor': '1'}], 'gives': '" + p +
               "'},";
    };
    HOLDS(refute(one, "'m': 2, 'against': 1, 'r': 2",
                 system_step(rows, gives("2", "w_1 + w_2 - 1") + gives("3", "w_3 - 1") + absurd)));
    HOLDS(refute(one + ", 'weights': ['1', '3', '5']", "'m': 2, 'against': 1, 'r': 2",
                 system_step(rows, gives("0", "a_1 + 3*a_2 - 4*a_3") + absurd)));
}
