// Refuting polynomial conditions. Most rejected systems here have a solution.
#include "checker/certificate.hpp"

using namespace rbar::test;

namespace {

Run refute(const string& equations, const string& positives, const string& nonzeros, const string& proof) {
    return check("'unknowns': ['x', 'y'], 'equations': [" + equations + "], 'positive': [" + positives +
                     "], 'nonzero': [" + nonzeros + "]",
                 "'verdict': 'unsolvable'", "'type': 'refutation', 'proof': [" + proof + "]");
}

Run refute(const string& equations, const string& proof) { return refute(equations, "", "", proof); }

string derive(int equation, const string& factor, const string& gives) {
    return "{'rule': 'derive', 'combination': [{'equation': " + std::to_string(equation) + ", 'factor': '" + factor +
           "'}], 'gives': '" + gives + "'},";
}

string squares(const string& list) {
    return "{'rule': 'squares', 'combination': [{'equation': 0, 'factor': '1'}], 'squares': [" + list + "]},";
}

string square(const string& coefficient, const string& base, const string& positives = "") {
    return "{'coefficient': '" + coefficient + "', 'base': '" + base + "', 'positives': [" + positives + "]}";
}

string scale(const string& grading, const string& value) {
    return "{'rule': 'scale', 'grading': {" + grading + "}, 'unknown': 'x', 'value': '" + value + "'},";
}

string critical(const string& unknowns, const string& centre, const string& boundary, const string& gives) {
    return "{'rule': 'critical', 'unknowns': [" + unknowns + "], 'centre': [" + centre + "], 'boundary': '" + boundary +
           "', 'gives': [" + gives + "]},";
}

string roots(const string& equations) { return "{'rule': 'roots', 'equations': [" + equations + "]}"; }
string boxes(const string& unknowns, const string& tree) {
    return "{'rule': 'boxes', 'unknowns': [" + unknowns + "], 'tree': [" + tree + "]}";
}

const string solve_for_x = "{'rule': 'substitute', 'equation': 0, 'unknown': 'x'},";

}  // namespace

TEST_CASE("absurd") {
    HOLDS(refute("'1 = 2'", absurd));
    HOLDS(refute("'3*x^5*(y + 1)^2'", "'x*y'", "'y^2 - 1'", absurd));
    HOLDS(refute("", "", "'x - x'", absurd));
    HOLDS(refute("", "'0'", "", absurd));
    REJECTED(refute("", absurd), "no contradiction");
    REJECTED(refute("'0'", "'1'", "'1'", absurd), "no contradiction");
    REJECTED(refute("'x*y'", "'x'", "", absurd), "no contradiction");
    REJECTED(refute("", "'-x'", "", absurd), "no contradiction");
    REJECTED(refute("'1'", "{'rule': 'drop', 'equations': [0]}," + absurd), "no contradiction");
}

TEST_CASE("derive") {
    HOLDS(refute("'x^3*(y^2 + 1)^2'", "'x'", "", derive(0, "x", "y^2 + 1") + roots("1")));
    REJECTED(refute("'x*(y^2 + 1)'", derive(0, "1", "y^2 + 1") + roots("1")), "the factor x ");
    REJECTED(refute("'x'", derive(0, "0", "1") + absurd), "combination is 0");
    REJECTED(refute("'x'", derive(1, "1", "1") + absurd), "combination[0].equation");
    REJECTED(refute("'x'", "", "'y'", derive(0, "1/x", "1") + absurd), "non-zero number");
}

TEST_CASE("squares") {
    HOLDS(refute("'x^2 + 2*y'", "'y'", "", squares(square("1", "x") + "," + square("2", "1", "0")) + absurd));
    REJECTED(refute("'x^2 + 2*y'", "", "'y'", squares(square("1", "x") + "," + square("2", "1", "0")) + absurd),
             "empty list");
    REJECTED(refute("'x^2 - 1'", squares(square("1", "x") + "," + square("-1", "1")) + absurd), "must be positive");
    REJECTED(refute("'x^2 - 1'", squares(square("1", "x") + "," + square("1", "1")) + absurd), "differ by -2");
}

TEST_CASE("resultant") {
    const auto resultant = [](const string& gives) {
        return "{'rule': 'resultant', 'equations': [0, 1], 'unknown': 'x', 'gives': '" + gives + "'},";
    };
    HOLDS(refute("'x^2 + y^2 + 1', 'x - y'", resultant("y^2 + 1/2") + roots("2")));
    REJECTED(refute("'x^2 + y^2 - 1', 'x - y'", resultant("y^2 + 1/2") + roots("2")), "not a rational multiple");
    REJECTED(refute("'x*y', 'x'", resultant("1") + absurd), "not a rational multiple");
    REJECTED(refute("'y', '2*y'", resultant("1") + absurd), "must contain");
}

TEST_CASE("substitute keeps signs, and does not rescale") {
    HOLDS(refute("'2*x - 1'", "'1/2 - x'", "", solve_for_x + absurd));
    HOLDS(refute("'2*x - y', 'x^2 + 1'",
                 solve_for_x + "{'rule': 'squares', 'combination': [{'equation': 1, 'factor': '1'}], 'squares': [" +
                     square("1/4", "y") + "," + square("1", "1") + "]}," + absurd));
    HOLDS(refute("'x*y - 1', 'x^2 + 1'", "", "'y'", solve_for_x + derive(1, "1", "y^2 + 1") + roots("2")));
    REJECTED(refute("'x*y', 'x - 1'", solve_for_x + absurd), "not known non-zero");
    REJECTED(refute("'x^2 - x'", "", "'x'", solve_for_x + absurd), "not linear");
    // x = 1, y = -1 is a solution. With an odd power of y, the positive x would become -1.
    REJECTED(refute("'x*y + 1'", "'x'", "'y'", solve_for_x + absurd), "no contradiction");
    HOLDS(refute("'x*y + 1', 'y - 1'", "'x'", "'y'", solve_for_x + roots("1")));
}

TEST_CASE("scale") {
    const string even = "'x': 1, 'y': 1";
    HOLDS(refute("'x^2 + y^2'", "'2*x'", "", scale(even, "1") + roots("0")));
    HOLDS(refute("'x^2 + y^2'", "'-x'", "", scale(even, "-1") + roots("0")));
    HOLDS(refute("'x^2 + y^2'", "'x*y'", "", scale(even, "1") + roots("0")));
    REJECTED(refute("'x^2 + y^2'", scale(even, "1") + roots("0")), "not known");
    REJECTED(refute("", "'-x'", "", scale(even, "1") + absurd), "not known");
    REJECTED(refute("'x + y^2'", "", "'x'", scale("'x': 2, 'y': 1", "1") + roots("0")), "not known");
    REJECTED(refute("'x + y'", "'y'", "'x'", scale(even, "1") + roots("0")), "not known");
    REJECTED(refute("'x - 2'", "'x'", "", scale(even, "1") + absurd), "not homogeneous");
    REJECTED(refute("", "'x'", "'x - 1'", scale(even, "1") + absurd), "not homogeneous");
    REJECTED(refute("'x - 2'", "'x'", "", scale("", "1") + absurd), "degree 0");
    REJECTED(refute("", "", "'x'", scale(even, "0") + absurd), "1 or -1");
}

TEST_CASE("critical") {
    const string xy = "'x', 'y'", solve_for_y = "{'rule': 'substitute', 'equation': 1, 'unknown': 'y'},";
    HOLDS(refute("'x^2 + y^2 + 1'", critical(xy, "'1', '0'", "1", "'y'") + solve_for_y + roots("0")));
    // With G = x and N = 2, the vector is 1 + x^2 - 2*x^2.
    HOLDS(refute("", "'x', '-x'", "", critical("'x'", "'0'", "x", "'x^2 - 1'") + roots("0")));
    REJECTED(refute("", "'x'", "", critical("'x'", "'0'", "x", "'1'") + absurd), "minor");
    REJECTED(refute("", "'x'", "", critical("'x'", "'0'", "1", "'x'") + absurd), "does not divide");
    REJECTED(refute("", "", "'x'", critical("'x'", "'0'", "1", "'x'") + absurd), "does not divide");
    REJECTED(refute("'x'", critical(xy, "'0', '0'", "x", "") + absurd), "known non-zero");
    REJECTED(refute("'x - y'", critical("'x'", "'0'", "1", "") + absurd), "not listed");
    REJECTED(refute("", "'y'", "", critical("'x'", "'0'", "y", "") + absurd), "only the listed");
    REJECTED(refute("'x - 1'", critical("'x'", "'0'", "1", "'1'") + absurd), "minor");
    REJECTED(refute("'x - 1'", critical("'x', 'x'", "'0', '1'", "1", "'1'") + absurd), "listed twice");
    REJECTED(refute("'x - 1'", critical(xy, "'0'", "1", "") + absurd), "centre");
    // The nearest point to the origin is trivial, although other solutions are not.
    REJECTED(check(family("b*t"), "'verdict': 'unsolvable', 'm': 1, 'r': 1",
                   "'type': 'refutation', 'steps': [{'rule': 'component', 'proof': [" +
                       critical("'a'", "'0'", "1", "'a'") + absurd + "]}]"),
             "no contradiction");
}

TEST_CASE("split needs every case") {
    const string closed = "[" + absurd + "]", split = "{'rule': 'split', 'polynomial': 'x', 'zero': " + closed;
    HOLDS(refute("'x^2'", "", "'x'", split + ", 'nonzero': " + closed + "}"));
    REJECTED(refute("'x'", split + ", 'nonzero': " + closed + "}"), "proof[0].zero[0]");
    REJECTED(refute("", "", "'x'", split + ", 'nonzero': " + closed + "}"), "proof[0].nonzero[0]");
    const string by_roots = "[" + roots("0") + "]";
    REJECTED(refute("'x + 1'", "", "'x'", split + ", 'positive': " + by_roots + "}"), "negative: there are no steps");
    REJECTED(refute("'x + 1'", "", "'x'", split + ", 'positive': " + by_roots + ", 'negative': " + by_roots + "}"),
             "negative[0]");
    HOLDS(refute("'x^2 + 1'", "", "'x'", split + ", 'positive': " + by_roots + ", 'negative': " + by_roots + "}"));
    HOLDS(refute("'1'", repeated(split + ", 'nonzero': [", 400) + absurd + repeated("]}", 400)));
}

TEST_CASE("roots") {
    HOLDS(refute("'(x - 3)^2 + 1e-28'", roots("0")));
    REJECTED(refute("'(x - 3)^2 - 1e-28'", roots("0")), "real roots");
    REJECTED(refute("'(x - 3)^2'", roots("0")), "real roots");
    HOLDS(refute("'x^2*(x^2 - 2)*(3*x + 1)'", "'x'", "'x^4 - 4'", roots("0")));
    REJECTED(refute("'x^2*(x^2 - 2)*(3*x - 1)'", "'x'", "'x^4 - 4'", roots("0")), "real roots");
    HOLDS(refute("'x^2 - 2', 'y^2 - 2', 'x - y - 1e-900', 'x + y - 1e-900'", roots("0, 1")));
    HOLDS(refute("'x^2 - 2', 'y^2 - 3'", "'x*y - 3'", "", roots("0, 1")));
    REJECTED(refute("'x^2 - 2', 'y^2 - 2', 'x + y'", roots("0, 1")), "real roots");
    REJECTED(refute("'x^2 - 2', 'y^2 - 3'", "'-x*y', 'x'", "'x + y'", roots("0, 1")), "real roots");
    REJECTED(refute("'x - 1', 'y - 1'", roots("0")), "real roots");
    REJECTED(refute("'x^2 - 1', 'x - 1'", roots("0, 1")), "same unknown");
    REJECTED(refute("'x^2 + y'", roots("0")), "one unknown");
    REJECTED(refute("'0'", roots("0")), "one unknown");
    REJECTED(refute("'x'", roots("")), "real roots");
}

TEST_CASE("boxes cover the whole space") {
    const Run run = refute("'x^2 + y^2 + 1'", boxes("'x', 'y'", "-1, -1, -1, -1, -1"));
    HOLDS(run);
    CHECK(has(run.out, "interval arithmetic"));
    HOLDS(refute("'x^2 - x + 1'", boxes("'x'", "0, -1, 0, -1, -1, 1, -1, -1, -1")));
    HOLDS(refute("", "'-x^2'", "", boxes("'x'", "-1, -1, -1")));
    REJECTED(refute("'x^2 - x + 1'", boxes("'x'", "-1, -1, -1")), "tree[0]");
    REJECTED(refute("'x - 5'", boxes("'x'", "-1, -1, -1")), "tree[1]");
    REJECTED(refute("'x + 5'", boxes("'x'", "-1, -1, -1")), "tree[2]");
    REJECTED(refute("'x + 5'", boxes("'x'", "-1, -1")), "ends too soon");
    REJECTED(refute("'x^2 - 1/4'", boxes("'x'", "-1, -1, -1")), "tree[0]");
    REJECTED(refute("'x^2 + y + 1'", boxes("'x'", "-1, -1, -1")), "tree[0]");
    REJECTED(refute("'x^2 + 1'", boxes("'x'", "-1, -1, -1, -1")), "left over");
    REJECTED(refute("'x^2 + 1'", boxes("'x'", "2, -1, -1, -1, -1")), "from -1 to 1");
    REJECTED(refute("'x^2 + 1'", boxes("'x'", repeated("0, ", 2000) + "-1")), "depth");
}
