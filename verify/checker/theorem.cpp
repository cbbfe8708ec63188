// The preconditions of the heat-flow theorem of docs/theory.md: for k distinct pairs (A, B), the series
// exp(A·τ + B·τ²) are linearly independent up to τ^(2k - 2). verify/proof/Rule.v proves what follows from them.
#include "closed_form.hpp"
#include "family_rules.hpp"
#include "series.hpp"

namespace checker {
namespace {

/// The logarithm of a series divided by its constant term. It is right at least up to the given order.
Poly logarithm(const Formula& formula, const Images& images, long order, bool whole) {
    const std::optional<ClosedForm> closed = closed_form(formula, images);
    if (const std::optional<Poly> exponent = closed ? closed->exponent() : std::nullopt) return *exponent;
    require(!whole, "for every m, the closed form must be a non-zero number times exp of a polynomial");

    const Poly constant = expand(formula, images, Truncation()).part(0);
    require(constant.is_number() && !constant.is_zero(), "the constant term is not a non-zero number");
    const Truncation truncation{order, {}};
    const Series scale{&truncation, {{0, 1 / constant.leading()}}};
    Sum<Poly> sum;
    for (const auto& [n, part] : log(expand(formula, images, truncation) * scale).parts) sum += part;
    return sum.total();
}

}  // namespace

std::vector<Poly> theorem_coefficients(const FamilyClaim& family, const Values& values, const Json& step) {
    const Formula& series = family.series[step["series"].index(family.series.size())];
    const Values forms = read_values(step["restrict"], family.variables, family.variables);
    for (const auto& [x, form] : forms) {
        for (const Term& term : form.terms()) require(degree(term.monomial) == 1, "a restriction is not a linear form");
    }
    const Grading face(step["face"], family.variables);

    // One mixture is compared with the origin, which is one more point.
    const long e = step["degree"].integer(1, limit::order);
    const long points = family.against > 0 ? family.components() : family.m + 1;
    const long order = (2 * points - 2) * e;
    if (order > family.r) {
        throw Rejection("it needs order " + std::to_string(order) + ", and the claim has " + std::to_string(family.r));
    }
    require(!family.every_m || family.slope >= 2 * e, "the order is below 2*m*e for large m");

    const auto image = [&](Symbol x) { return is_variable(x) ? value_or_zero(forms, x) : current(values, x); };
    std::vector<Poly> coefficients;
    for (const auto& [monomial, coefficient] : logarithm(series, image, order, family.every_m).collect(is_variable)) {
        const long n = degree(monomial), weight = face.weight(monomial);
        if ((n > order && !family.every_m) || weight > 0) continue;
        if (weight < 0 || (n != e && n != 2 * e)) {
            throw Rejection("the logarithm has a term in " + family.variables.text(monomial) +
                            (weight < 0 ? ", whose weight is negative" : ", whose degree is neither e nor 2*e"));
        }
        coefficients.push_back(coefficient);
    }
    return coefficients;
}

}  // namespace checker
