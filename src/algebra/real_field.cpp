#include "rbar/algebra/real_field.hpp"

#include <fmt/core.h>

#include "rbar/algebra/division.hpp"
#include "rbar/algebra/linear.hpp"
#include "rbar/base/error.hpp"

namespace rbar {

namespace {

constexpr int max_field_degree = 64;

/// From a relation among `count` basis elements and the one at `last`, that one's coordinates as a polynomial.
Polynomial coordinates(const Vector& relation, int count, int last, const Ring& ring) {
    std::vector<Term> terms;
    for (int i = 0; i < count; ++i) terms.push_back({-relation[i] / relation[last], {i}});
    return {ring, terms};
}

}  // namespace

RealField::RealField() : ring_(Names{"theta"}), theta_{ring_.generator(0)} {}

RealField::Handle RealField::store(const Polynomial& p) {
    values_.push_back(divide(p, {theta_.polynomial}).remainder);
    return values_.size() - 1;
}

RealField::Handle RealField::power(Handle x, const Rational& exponent) {
    const int top = exponent.numerator().to_int().value(), bottom = exponent.denominator().to_int().value();
    const Handle base = bottom > 1 ? root(x, bottom) : x;
    if (top < 0) return power(inverse(base), -top);
    if (top == 0) return number(1);
    const Handle half = power(base, top / 2), square = multiply(half, half);
    return top % 2 == 0 ? square : multiply(square, base);
}

RealField::Handle RealField::inverse(Handle x) {
    if (value(x).is_zero()) throw InputError("division by zero");
    const int n = theta_.polynomial.degree();
    Polynomials multiples;
    for (int i = 0; i < n; ++i)
        multiples.push_back(divide(value(x) * ring_.generator(0).pow(i), {theta_.polynomial}).remainder);
    multiples.push_back(ring_.constant(1));
    return store(coordinates(linear_relations(multiples).at(0), n, n, ring_));
}

RealField::Handle RealField::root(Handle x, int n) {
    const int sign = theta_.sign(value(x));
    if (sign < 0) throw InputError("a root of a negative number");
    if (sign == 0) return x;
    if (const auto rational = value(x).number().value_or(0).root(n)) return number(*rational);
    for (const auto& [known, index] : roots_) {
        if (index == n && divide(value(known).pow(n) - value(x), {theta_.polynomial}).remainder.is_zero()) return known;
    }
    const int size = n * theta_.polynomial.degree();
    if (size > 2 * max_field_degree)
        throw LimitError(fmt::format("the roots generate a field of degree past the limit of {}", max_field_degree));

    // In Q[y, theta] modulo y^n = x, almost every theta + slant·y has powers that span the whole algebra.
    const Ring both(Names{"y", "theta"});
    const Polynomial y = both.generator(0), old = both.generator(1);
    const Polynomials relations{y.pow(n) - in_ring(value(x), both), in_ring(theta_.polynomial, both)};
    for (int slant = 1;; ++slant) {
        Polynomials columns{both.constant(1)};
        for (int i = 0; i < size; ++i)
            columns.push_back(divide(columns.back() * (old + y * slant), relations).remainder);
        columns.insert(columns.end(), {divide(old, relations).remainder, y});
        const Matrix found = linear_relations(columns);
        if (found.size() != 3 || found[0][size].is_zero()) continue;
        theta_ = locate(ring_.generator(0).pow(size) - coordinates(found[0], size, size, ring_), x, n, slant);
        const Values change{
            {"theta", divide(coordinates(found[1], size, size + 1, ring_), {theta_.polynomial}).remainder}};
        for (Polynomial& known : values_) known = divide(substitute(known, change), {theta_.polynomial}).remainder;
        return roots_.emplace_back(store(coordinates(found[2], size, size + 2, ring_)), n).first;
    }
}

/// The root t of `multiple` with t = theta + slant·y for the positive y with y^n = x. It is one of them, so it is found
/// by ruling out the others.
RealRoot RealField::locate(const Polynomial& multiple, Handle x, int n, int slant) const {
    const std::vector<Factor> factors = factorise(multiple);
    for (long precision = 128;; precision *= 2) {
        const Ball old = theta_.enclosure(precision), radicand = evaluate(value(x), {old}, precision);
        std::vector<RealRoot> left;
        for (const Factor& factor : factors) {
            const Balls roots = real_roots(factor.base, precision);
            for (int i = 0; i < std::ssize(roots); ++i) {
                const Ball y = (roots[i] - old) / Ball(Rational(slant), precision);
                if (y.certain_sign() >= 0 && y.pow(n).overlaps(radicand)) left.push_back({factor.base, i});
            }
        }
        if (left.size() == 1) return left[0];
    }
}

}  // namespace rbar
