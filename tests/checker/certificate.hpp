// Small certificates for the tests. They are written with ' for ", and without the braces of their three tables.
#pragma once

#include <algorithm>
#include <string>

#include <doctest/doctest.h>

#include "support/programs.hpp"

namespace rbar::test {

using std::string;

inline string certificate(const string& system, const string& claim, const string& evidence) {
    string text = "{'format': 'rbar-certificate', 'version': 1, 'system': {" + system + "}, 'claim': {" + claim +
                  "}, 'evidence': {" + evidence + "}}";
    std::replace(text.begin(), text.end(), '\'', '"');
    return text;
}

inline Run check(const string& system, const string& claim, const string& evidence) {
    return verify_text(certificate(system, claim, evidence));
}

/// A family in the variables x and t and the unknowns a, b and c, of which a is the non-trivial one.
inline string family(const string& series, const string& more = "") {
    return "'variables': ['x', 't'], 'unknowns': ['a', 'b', 'c'], 'nontrivial': ['a'], 'series': '" + series + "'" +
           (more.empty() ? "" : ", " + more);
}

inline const string absurd = "{'rule': 'absurd'}";
inline const string gaussian = family("exp(a*t + b*t^2)");
inline const string softmax =
    "'variables': ['x', 't'], 'unknowns': ['p1', 'p2', 'p3', 'p4'], 'vectors': ['x', 'p1', 'p2'], "
    "'series': 'exp(dot(p1, x) + dot(p2, x)*t + p3*t + p4*t^2)', 'nontrivial': ['p3']";

inline string repeated(const string& text, int times) {
    string result;
    for (int i = 0; i < times; ++i) result += text;
    return result;
}

/// Empty if the run ended with this code and gave this cause; otherwise what happened instead.
inline string surprise(const Run& run, int code, const string& cause) {
    if (run.code == code && has(run.err, cause)) return "";
    return "exit " + std::to_string(run.code) + ": " + run.err;
}

}  // namespace rbar::test

// A rejection must give the expected cause, so that a slip in a test's own certificate cannot pass for one.
#define HOLDS(run) CHECK(rbar::test::surprise(run, 0, "") == "")
#define REJECTED(run, cause) CHECK(rbar::test::surprise(run, 1, cause) == "")
#define UNREADABLE(run, cause) CHECK(rbar::test::surprise(run, 2, cause) == "")
