#include "algebra/real_rooted.hpp"

#include <algorithm>
#include <cmath>

#include "rbar/base/deadline.hpp"

namespace rbar {

namespace {

using Integral = flint::Owned<fmpz_poly_struct>;
using Real = flint::Owned<arb_struct>;

constexpr int max_laguerre_steps = 60;
constexpr long guessed_bits = 32;

double midpoint(arb_srcptr x) { return arf_get_d(arb_midref(x), ARF_RND_NEAR); }

/// A polynomial that is not zero at 0. Floating point guesses its roots, and only `enclose` proves anything.
class Finder {
public:
    explicit Finder(const fmpz_poly_struct* f) : f_(f), degree_(fmpz_poly_degree(f)), guard_(2 * degree_ + 64) {
        fmpz_poly_derivative(slope_, f);
        fmpz_poly_derivative(bend_, slope_);
    }

    /// Each search starts one gap past the last root, where evenly spread roots have their next.
    std::optional<std::vector<double>> guesses() const {
        std::vector<double> found;
        for (double start = -root_bound(); std::ssize(found) < degree_;) {
            check_deadline();
            const std::optional<double> root = laguerre(start, found);
            if (!root) return std::nullopt;
            start = *root + (found.empty() ? std::abs(*root) / 64 : 0.97 * (*root - found.back()));
            found.push_back(*root);
        }
        std::ranges::sort(found);
        return found;
    }

    /// Whether f changes sign within the ball that this makes around the guess.
    bool enclose(arb_ptr root, double guess, long precision) const {
        arb_set_d(root, guess);
        Real value, slope, radius, end;
        for (long bits = guessed_bits; bits < precision + guessed_bits;) {
            check_deadline();
            bits = std::min(2 * bits - 8, precision + guessed_bits);
            arb_fmpz_poly_evaluate_arb(value, f_, root, bits + guard_);
            arb_fmpz_poly_evaluate_arb(slope, slope_, root, bits / 2 + guard_);
            arb_div(value, value, slope, bits);
            arb_sub(root, root, value, bits);
            arb_get_mid_arb(root, root);
        }
        arb_mul_2exp_si(radius, root, -precision - 4);
        arb_sub(end, root, radius, ARF_PREC_EXACT);
        arb_fmpz_poly_evaluate_arb(value, f_, end, precision + guard_);
        arb_add(end, root, radius, ARF_PREC_EXACT);
        arb_fmpz_poly_evaluate_arb(slope, f_, end, precision + guard_);
        arb_mul(value, value, slope, guessed_bits);
        arb_add_error(root, radius);
        return arb_is_negative(value) != 0;
    }

private:
    double root_bound() const {
        flint::Owned<fmpz> bound;
        fmpz_poly_bound_roots(bound, f_);
        return fmpz_get_d(bound);
    }

    /// Laguerre's method on f divided by the roots that are known. It converges from any start if all roots are real.
    std::optional<double> laguerre(double x, const std::vector<double>& known) const {
        const auto n = static_cast<double>(degree_ - std::ssize(known));
        Real at, value, derivative;
        const auto over_value = [&](const fmpz_poly_struct* p) {
            arb_fmpz_poly_evaluate_arb_horner(derivative, p, at, guard_);
            arb_div(derivative, derivative, value, 64);
            return midpoint(derivative);
        };
        for (int i = 0; i < max_laguerre_steps && std::isfinite(x); ++i) {
            arb_set_d(at, x);
            arb_fmpz_poly_evaluate_arb_horner(value, f_, at, guard_);
            if (arb_contains_zero(value) != 0) return x;
            double g = over_value(slope_), h = g * g - over_value(bend_);
            for (const double root : known) {
                g -= 1 / (x - root);
                h -= 1 / ((x - root) * (x - root));
            }
            const double step = n / (g + std::copysign(std::sqrt(std::max(0.0, (n - 1) * (n * h - g * g))), g));
            x -= step;
            if (std::abs(step) < 1e-9 * std::abs(x)) return x;
        }
        return std::nullopt;
    }

    const fmpz_poly_struct* f_;
    Integral slope_, bend_;
    long degree_, guard_;  ///< `guard_` is the bits that cancellation may cost. If it costs more, the proof fails.
};

}  // namespace

std::optional<Balls> roots_if_all_real(const fmpz_poly_struct* f, long precision) {
    const bool has_zero = fmpz_is_zero(f->coeffs) != 0;
    Integral rest;
    fmpz_poly_shift_right(rest, f, has_zero ? 1 : 0);
    const Finder finder(rest);
    std::optional<std::vector<double>> guesses = finder.guesses();
    if (!guesses) return std::nullopt;
    Balls roots;
    bool proved = true;
    for (std::size_t i = 0; proved && i < guesses->size(); ++i) {
        roots.push_back(flint::make_ball(
            precision, [&](arb_ptr out, long) { proved = finder.enclose(out, (*guesses)[i], precision); }));
    }
    if (!proved) return std::nullopt;
    if (has_zero)
        roots.insert(roots.begin() + (std::ranges::lower_bound(*guesses, 0.0) - guesses->begin()), Ball(0, precision));
    // As many disjoint balls as the degree, each with a root in it, hold all the roots.
    for (std::size_t i = 1; i < roots.size(); ++i) {
        if (arb_lt(flint::raw(roots[i - 1]), flint::raw(roots[i])) == 0) return std::nullopt;
    }
    return roots;
}

}  // namespace rbar
