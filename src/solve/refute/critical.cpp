// The `critical` rule: if there is a solution, there is one where G²/U^N is largest.
#include <algorithm>

#include "solve/refute/case.hpp"

namespace rbar::refuting {

namespace {

constexpr std::size_t max_critical_unknowns = 8;

/// For each set of coordinates, the determinant of the gradients so far in those coordinates.
using Minors = std::map<Indices, Polynomial>;

/// The minors with one more gradient, by Laplace's expansion along it.
Minors extend(const Minors& minors, const Polynomials& gradient) {
    Minors larger;
    for (const auto& [chosen, minor] : minors) {
        for (int i = 0; i < std::ssize(gradient); ++i) {
            if (std::ranges::binary_search(chosen, i)) continue;
            Indices more = chosen;
            const auto place = more.insert(std::ranges::lower_bound(more, i), i);
            const Rational sign = (place - more.begin()) % 2 == 0 ? 1 : -1;
            larger.try_emplace(more, minor.ring()).first->second += minor * gradient[i] * sign;
        }
    }
    return larger;
}

}  // namespace

bool Case::critical(const Vector& centre) {
    const Indices xs = unknowns();
    if (xs.size() > max_critical_unknowns || centre.size() != xs.size() || live().size() >= xs.size()) return false;
    step::Critical step{{}, centre, product(ring(), known_), {}};
    const Polynomial& g = step.boundary;
    Polynomial u = ring().constant(1);
    for (std::size_t i = 0; i < xs.size(); ++i) u += (ring().generator(xs[i]) - centre[i]).pow(2);

    Polynomials ascent;
    for (std::size_t i = 0; i < xs.size(); ++i) {
        step.unknowns.push_back(ring().names()[xs[i]]);
        ascent.push_back(u * g.derivative(xs[i]) -
                         g * (ring().generator(xs[i]) - centre[i]) * Rational(g.degree() + 1));
    }
    Minors minors{{{}, ring().constant(1)}};
    for (const int index : live()) {
        Polynomials gradient;
        for (const int x : xs) gradient.push_back(equation(index).derivative(x));
        minors = extend(minors, gradient);
    }
    for (const auto& [chosen, minor] : extend(minors, ascent)) {
        if (!is_known_zero(minor)) step.gives.push_back(minor.normalised());
    }
    if (step.gives.empty()) return false;
    lists_.equations.insert(lists_.equations.end(), step.gives.begin(), step.gives.end());
    lists_.alternatives.reset();
    proof_.steps.emplace_back(std::move(step));
    return true;
}

}  // namespace rbar::refuting
