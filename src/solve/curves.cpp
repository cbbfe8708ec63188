#include "solve/curves.hpp"

#include <algorithm>

#include "rbar/algebra/elimination.hpp"
#include "rbar/formula/closed_form.hpp"

namespace rbar {

namespace {

constexpr int exponent_order = 8;
constexpr std::size_t max_directions = 40;
constexpr int max_guesses = 100;

int lowest_degree(const Polynomial& p) {
    int lowest = p.degree();
    for (const Term& term : p.terms()) lowest = std::min(lowest, degree(term.monomial));
    return lowest;
}

/// Works in the ring of the variables, the unknowns, v and z, in this order.
class CurveFinder {
public:
    CurveFinder(const Family& family, bool heated)
        : family_(family.definition(), 1),
          variables_(family_.variables().size()),
          ring_(family_.variables().with(family_.unknowns().names()).with({"@v", "@z"})),
          v_(ring_.size() - 2),
          heated_(heated) {
        // A series has a logarithm only if its constant term is a number, so the unknowns in that term are set to 0.
        Scope scope = Scope::identity(ring_, variables_);
        for (int s = 0; s < family_.series_count(); ++s) {
            for (const int index : expand(family_.series(s), scope, 0).part(0).support()) {
                start_.values.emplace(ring_.names()[index], ring_);
                scope.values.erase(ring_.names()[index]);
            }
        }
        if (!heated) start_.values.emplace("@v", ring_);
        for (int s = 0; s < family_.series_count(); ++s) {
            const auto found = logarithm(family_.series(s), scope, exponent_order);
            exponents_.push_back(found ? found->polynomial : expand(family_.series(s), scope, exponent_order).total());
            if (found) carriers_.push_back(s);
        }
    }

    std::vector<Curve> run(std::optional<int> span) {
        std::vector<Curve> curves;
        for (const int carrier : carriers_) {
            for (const Polynomial& direction : directions(exponents_[carrier])) {
                std::optional<Curve> curve = match({carrier}, direction, max_order);
                if (!curve && carriers_.size() > 1) curve = match(carriers_, direction, max_order);
                if (!curve && span) curve = match({carrier}, direction, *span * lowest_degree(direction) - 1);
                if (curve) curves.push_back(*curve);
            }
        }
        std::stable_sort(curves.begin(), curves.end(),
                         [](const Curve& a, const Curve& b) { return a.degree > b.degree; });
        return curves;
    }

private:
    /// What multiplies each monomial in the unknowns, whole and term by term.
    Polynomials directions(const Polynomial& exponent) const {
        std::map<Monomial, std::vector<Term>> groups;
        for (const Term& term : exponent.terms()) {
            const auto cut = term.monomial.begin() + variables_;
            groups[Monomial(cut, term.monomial.end())].push_back(
                {term.coefficient, Monomial(term.monomial.begin(), cut)});
        }
        Polynomials all;
        const auto add = [&](const std::vector<Term>& terms) {
            const Polynomial direction = Polynomial(ring_, terms).normalised();
            if (std::find(all.begin(), all.end(), direction) == all.end()) all.push_back(direction);
        };
        for (const auto& [monomial, terms] : groups) add(terms);
        for (const auto& [monomial, terms] : groups) {
            for (const Term& term : terms) add({term});
        }
        std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.degree() < b.degree(); });
        if (all.size() > max_directions) all.resize(max_directions);
        return all;
    }

    std::optional<Curve> match(const std::vector<int>& carriers, const Polynomial& direction, int order) {
        const Polynomial target = direction * (ring_.generator("@z") - ring_.generator(v_) * direction / 2);
        Elimination state = start_;
        for (int s = 0; s < family_.series_count(); ++s) {
            const bool carries = std::find(carriers.begin(), carriers.end(), s) != carriers.end();
            for (const auto& [monomial, equation] :
                 (carries ? exponents_[s] - target : exponents_[s]).collect(variables_)) {
                if (degree(monomial) > 0 && degree(monomial) <= order) state.rest.push_back(equation);
            }
        }
        std::stable_sort(state.rest.begin(), state.rest.end(),
                         [](const auto& a, const auto& b) { return a.degree() < b.degree(); });
        guesses_ = 0;
        std::optional<Curve> curve = complete(state);
        if (curve) {
            curve->direction = in_ring(direction, family_.variables());
            curve->degree = lowest_degree(direction);
        }
        return curve;
    }

    /// Solves what is linear, and guesses small values for unknowns that stand in the way.
    std::optional<Curve> complete(Elimination state) {
        state = eliminate(std::move(state), v_ + 1);
        const Polynomial variance = substitute(ring_.generator(v_), state.values);
        const std::vector<int> open = (state.rest.empty() ? variance : state.rest[0]).support();
        if (open.empty() || open[0] > v_) {
            const bool fits = state.rest.empty() && variance.number() && variance.number()->sign() == (heated_ ? 1 : 0);
            return fits ? finish(state.values, *variance.number()) : std::nullopt;
        }
        for (const Polynomial& guess :
             {Polynomial(ring_), ring_.constant(1), ring_.constant(-1), ring_.generator("@z")}) {
            if (++guesses_ > max_guesses) break;
            Elimination next = state;
            next.rest.insert(next.rest.begin(), ring_.generator(open[0]) - guess);
            if (auto curve = complete(next)) return curve;
        }
        return std::nullopt;
    }

    std::optional<Curve> finish(const Values& solved, const Rational& variance) const {
        Values rest{{"@z", z_ring().generator(0)}};
        for (const std::string& name : family_.unknowns().names()) rest.emplace(name, z_ring());
        Curve curve{.direction = Polynomial(), .variance = variance};
        for (const auto& [name, value] : solved) {
            const Polynomial in_z = substitute(value, rest, z_ring());
            if (name != "@v" && !in_z.is_zero()) curve.values.emplace(name, in_z);
        }
        return curve;
    }

    Family family_;
    int variables_;
    Ring ring_;
    int v_;
    bool heated_;
    Elimination start_;
    Polynomials exponents_;      ///< Each series' logarithm, or the series itself if it has none.
    std::vector<int> carriers_;  ///< The series with a logarithm.
    int guesses_ = 0;
};

}  // namespace

const Ring& z_ring() {
    static const Ring ring(Names{"z"});
    return ring;
}

std::vector<Curve> find_curves(const Family& family, bool heated, std::optional<int> span) {
    return CurveFinder(family, heated).run(span);
}

}  // namespace rbar
