#include "rbar/algebra/roots.hpp"

#include <stdexcept>

#include "algebra/flint.hpp"
#include "algebra/real_rooted.hpp"
#include "rbar/algebra/division.hpp"
#include "rbar/base/deadline.hpp"

namespace rbar {

using flint::Dense;
using flint::raw;

namespace {

void to_dense(Dense& out, const Polynomial& p) {
    const std::vector<int> support = p.support();
    if (support.size() > 1) throw std::logic_error("not a polynomial in one generator");
    fmpq_mpoly_get_fmpq_poly(out, raw(p), support.empty() ? 0 : support[0], flint::context(p));
}

/// g·f' modulo f. Divided by f, it has the residue g(z) at each simple root z.
void residue_numerator(Dense& out, const Polynomial& g, const Dense& f) {
    if (fmpq_poly_degree(f) < 1) throw std::logic_error("a constant has no roots to sum over");
    Dense derivative;
    to_dense(out, g);
    fmpq_poly_derivative(derivative, f);
    fmpq_poly_mul(out, out, derivative);
    fmpq_poly_rem(out, out, f);
}

}  // namespace

Balls real_roots(const Polynomial& f, long precision) {
    check_deadline();
    const Polynomial squarefree = *exact_quotient(f, gcd(f, f.derivative(f.support().at(0))));
    Dense dense;
    to_dense(dense, squarefree);
    flint::Owned<fmpz_poly_struct> integral;
    fmpq_poly_get_numerator(integral, dense);

    const long count = squarefree.degree();
    constexpr long least_slow_degree = 24;
    if (count >= least_slow_degree) {
        if (std::optional<Balls> all = roots_if_all_real(integral, precision)) return std::move(*all);
    }
    const auto release = [count](acb_ptr roots) { _acb_vec_clear(roots, count); };
    const std::unique_ptr<acb_struct, decltype(release)> roots(_acb_vec_init(count), release);
    // Arb lists the real roots first, upwards, and proves them real by making their imaginary parts exactly zero.
    arb_fmpz_poly_complex_roots(roots.get(), integral, 0, precision);
    Balls real;
    for (long i = 0; i < count && arb_is_zero(acb_imagref(roots.get() + i)); ++i) {
        real.push_back(
            flint::make_ball(precision, [&](arb_ptr out, long) { arb_set(out, acb_realref(roots.get() + i)); }));
    }
    return real;
}

int tarski_count(const Polynomial& g, const Polynomial& f) {
    Dense previous, current;
    to_dense(previous, f);
    residue_numerator(current, g, previous);
    const auto leading_sign = [](const Dense& p) { return fmpz_sgn(p->coeffs + p->length - 1); };
    int count = 0;
    flint::Fraction content;
    while (!fmpq_poly_is_zero(current)) {
        check_deadline();
        // Neighbours of unlike degree parity have a sign change at exactly one of -∞ and +∞.
        if ((previous->length - current->length) % 2 != 0) count += leading_sign(previous) * leading_sign(current);
        fmpq_poly_content(content, current);
        fmpq_poly_scalar_div_fmpq(current, current, content);
        fmpq_poly_rem(previous, previous, current);
        fmpq_poly_neg(previous, previous);
        fmpq_poly_swap(previous, current);
    }
    return count;
}

int RealRoot::sign(const Polynomial& g) const {
    const Polynomial reduced = divide(g, {polynomial}).remainder;
    if (const auto value = reduced.number()) return value->sign();
    // The polynomial is irreducible, so a non-zero remainder is not zero at its roots, and the loop ends.
    for (long precision = 64;; precision *= 2) {
        const Balls point(polynomial.ring().size(), enclosure(precision));
        if (const int found = evaluate(reduced, point, precision).certain_sign()) return found;
    }
}

struct RootSums::Moments {
    Dense values;
};

RootSums::RootSums(const Polynomial& f, const Polynomial& weight, int degree) : degree_(degree) {
    // Σ weight(z)/(x - z) = Σ_k moment_k / x^(k+1), so the moments are the expansion of a quotient at infinity.
    Dense denominator, numerator;
    to_dense(denominator, f);
    residue_numerator(numerator, weight, denominator);
    fmpq_poly_reverse(numerator, numerator, f.degree());
    fmpq_poly_reverse(denominator, denominator, f.degree() + 1);
    auto moments = std::make_shared<Moments>();
    fmpq_poly_div_series(moments->values, numerator, denominator, std::max(degree, 0) + 1);
    moments_ = std::move(moments);
}

Rational RootSums::of(const Polynomial& g) const {
    if (g.degree() > degree_) throw std::logic_error("too few moments were prepared");
    Dense dense;
    to_dense(dense, g);
    const Dense& moments = moments_->values;
    return flint::make_rational([&](fmpq* out) {
        for (long k = 0; k < std::min(dense->length, moments->length); ++k) {
            fmpz_addmul(fmpq_numref(out), dense->coeffs + k, moments->coeffs + k);
        }
        fmpz_mul(fmpq_denref(out), dense->den, moments->den);
        fmpq_canonicalise(out);
    });
}

}  // namespace rbar
