#include "rbar/formula/closed_form.hpp"
#include "support/programs.hpp"
#include "support/properties.hpp"

using namespace rbar;
using namespace rbar::test;

namespace {

const Ring series_ring({"t", "x", "a"});
const Scope scope = Scope::identity(series_ring, 2);

PowerSeries series(const std::string& text, int order = 5) { return expand(parse_formula(text), scope, order); }

/// A polynomial that is 0 where the variables are, in brackets.
std::string vanishing(Draw& draw) {
    const Polynomial p = draw.polynomial(series_ring, 3);
    return "(" + (p - p.coefficient(0, 0).coefficient(1, 0) + series_ring.generator(0) * draw.rational()).to_string() +
           ")";
}

}  // namespace

TEST_CASE("known generating functions") {
    CHECK(series("exp(a*t - t^2/2)").part(4) * 24 == polynomial(series_ring, "(a^4 - 6*a^2 + 3)*t^4"));  // Hermite
    CHECK(series("1/sqrt(1 - 2*a*t + t^2)").part(3) == polynomial(series_ring, "(5*a^3 - 3*a)/2*t^3"));  // Legendre
    CHECK(series("1/(1 - t - t^2)", 30).part(30) == polynomial(series_ring, "1346269*t^30"));            // Fibonacci
    CHECK(series("(1 + t)^a").part(3) == polynomial(series_ring, "a*(a - 1)*(a - 2)/6*t^3"));
}

TEST_CASE("exp, log and powers obey their identities") {
    for_seeds(60, [](Draw& draw) {
        const PowerSeries f = series(vanishing(draw)), g = series(vanishing(draw)), one = series("1"), h = f + one * 8;
        CHECK((one + f).log().exp().total() == (one + f).total());
        CHECK((f + g).exp().total() == (f.exp() * g.exp()).total());
        CHECK((h.pow(Rational(-2, 3)).pow(3) * h * h).total() == one.total());
    });
}

TEST_CASE("a result is known only to the lower order of its operands") {
    const PowerSeries fine = series("exp(t)", 5), coarse = series("exp(t)", 2);
    for (const PowerSeries& s : {fine + coarse, coarse + fine, fine * coarse}) {
        CHECK(s.order() == 2);
        CHECK(s.total().degree() == 2);
    }
}

TEST_CASE("a formula with no polynomial rows is refused") {
    for (const char* text : {"exp(1 + t)", "exp(a + t)", "log(2 + t)", "0*log(t)", "t/t", "1/(a + t)", "sqrt(2 + t)",
                             "sqrt(t^2)", "(-8 + t)^(1/3)", "2^t", "2^a"}) {
        CAPTURE(text);
        CHECK(has(refusal([&] { series(text); }), "has no expansion at 0"));
        CHECK(has(refusal([&] { logarithm(parse_formula(text), scope, 3); }), "has no expansion at 0"));
    }
    CHECK_THROWS_AS(series("tanh(1 + t)"), InputError);
}

TEST_CASE("a closed form expands to the series of its formula") {
    for_seeds(25, [](Draw& draw) {
        const std::string p = vanishing(draw), q = vanishing(draw);
        for (const char* shape : {"a*exp(P)/(1 + exp(Q)) - Q/(2 + P)", "(exp(P) + 2*exp(Q))^-2", "sqrt(4*exp(P))^3",
                                  "log(exp(P)/exp(Q))", "exp(P)^Q", "exp(P)*exp(Q) - exp(P + Q)"}) {
            const std::string text = replace_all(replace_all(shape, "P", p), "Q", q);
            CAPTURE(text);
            CHECK(ClosedForm::of(parse_formula(text), scope).value().expand(series_ring, 2, 5).total() ==
                  series(text).total());
        }
    });
    for (const char* text : {"log(1 + t)", "sqrt(1 + t)", "exp(exp(t) - 1)"}) {
        CHECK_FALSE(ClosedForm::of(parse_formula(text), scope));
    }
}

TEST_CASE("a logarithm is exact only if the formula is a multiple of an exponential") {
    const Logarithm exact = logarithm(parse_formula("3*(exp(a*t^9) + exp(x + a*t^9))/(1 + exp(x))"), scope, 2).value();
    CHECK((exact.exact && exact.polynomial == polynomial(series_ring, "a*t^9")));
    const Logarithm cut = logarithm(parse_formula("2 + 2*t"), scope, 2).value();
    CHECK((!cut.exact && cut.polynomial == polynomial(series_ring, "t - t^2/2")));
    for (const char* text : {"t", "a*exp(t)", "0"}) CHECK_FALSE(logarithm(parse_formula(text), scope, 2));
}
