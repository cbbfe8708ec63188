#include "derive/directions.hpp"

#include <algorithm>

#include "rbar/algebra/division.hpp"
#include "rbar/algebra/elimination.hpp"
#include "rbar/algebra/squares.hpp"

namespace rbar {

namespace {

constexpr std::size_t max_directions = 24;

/// Finds rational subspaces on which some quadratic forms all vanish.
class DirectionFinder {
public:
    DirectionFinder(const Ring& ring, const std::set<int>& free) : ring_(ring), free_(free) {}

    std::set<Direction> run(const Polynomials& forms) {
        branch({{}, forms});
        return found_;
    }

private:
    void branch(Elimination state) {
        if (--budget_ < 0) return;
        state = eliminate(std::move(state), ring_.size());
        if (state.rest.empty()) return add_subspace(state.values);
        for (const Polynomial& form : Polynomials(state.rest)) {
            const auto squares = sum_of_squares(form.normalised());
            if (!squares) continue;
            for (const Square& square : *squares) state.rest.insert(state.rest.begin(), square.base);
        }
        if (state.rest[0].degree() == 1) return branch(state);
        // A form that splits gives two cases. Otherwise the search loses what needs all the unknowns of one form.
        Polynomials cases;
        for (const Polynomial& form : state.rest) {
            const std::vector<Factor> factors = factorise(form);
            if (factors.size() == 2 && cases.empty()) cases = {factors[0].base, factors[1].base};
        }
        for (const int index : cases.empty() ? state.rest[0].support() : std::vector<int>())
            cases.push_back(ring_.generator(index));
        for (const Polynomial& linear : cases) {
            Elimination next = state;
            next.rest.insert(next.rest.begin(), linear);
            branch(next);
        }
    }

    /// A generic vector of the subspace, and those of its basis.
    void add_subspace(const Values& solved) {
        std::vector<int> open(free_.begin(), free_.end());
        std::erase_if(open, [&](int p) { return solved.contains(ring_.names()[p]); });
        for (int chosen = -1; chosen < std::ssize(open) && found_.size() < max_directions; ++chosen) {
            Values point;
            for (int i = 0; i < std::ssize(open); ++i)
                point.emplace(ring_.names()[open[i]], ring_.constant(chosen < 0 ? i + 1 : i == chosen));
            Direction direction;
            for (const int p : free_) {
                const Rational value = *substitute(substitute(ring_.generator(p), solved), point).number();
                if (!value.is_zero()) direction[p] = value;
            }
            if (!direction.empty()) found_.insert(direction);
        }
    }

    const Ring& ring_;
    const std::set<int>& free_;
    int budget_ = 100;
    std::set<Direction> found_;
};

}  // namespace

std::set<Direction> interacting_directions(Expansion& expansion, const std::set<int>& free) {
    Truncation second{.most = 2};
    for (const int p : free) second.weights[p] = 1;
    Polynomials quadratic, linear;
    for (const TableRow& row : expansion.rows(expansion.series(second), second)) {
        const std::vector<Term> terms = row.polynomial.terms();
        std::vector<Term> first;
        std::copy_if(terms.begin(), terms.end(), std::back_inserter(first),
                     [](const Term& term) { return degree(term.monomial) == 1; });
        first.empty() ? quadratic.push_back(row.polynomial)
                      : linear.push_back(Polynomial(expansion.displacements(), first));
    }
    std::set<Direction> directions = DirectionFinder(expansion.displacements(), free).run(quadratic);
    directions.merge(DirectionFinder(expansion.displacements(), free).run(linear));
    return directions;
}

}  // namespace rbar
