#include "derive/relations.hpp"

#include <fmt/core.h>

#include "derive/jet.hpp"
#include "derive/span.hpp"
#include "rbar/algebra/division.hpp"

namespace rbar {

namespace {

std::size_t term_count(const Dependence& dependence) {
    std::size_t count = 0;
    for (const auto& [place, factor] : dependence) count += factor.size();
    return count;
}

/// The relation times the conjugate of one coefficient, without the common factor that this brings to light.
std::optional<Dependence> rationalised(const Functions& functions, Dependence dependence, int place, int root) {
    const Ring& ring = functions.ring();
    const Polynomial conjugate = substitute(dependence.at(place), {{ring.names()[root], -ring.generator(root)}});
    for (auto& [key, factor] : dependence) factor = functions.reduced(factor * conjugate);
    // A norm with another atom in it could vanish as a function, and must not be divided by.
    Polynomial common = dependence.at(place);
    if (common.is_zero() || (!common.number() && common.support().back() >= functions.first_atom())) return {};
    for (const auto& [key, factor] : dependence) {
        if (factor.is_zero()) return {};
        common = gcd(common, factor);
    }
    const Polynomial last = *exact_quotient(dependence.rbegin()->second, common);
    common *= *exact_quotient(last, last.normalised());
    for (auto& [key, factor] : dependence) factor = *exact_quotient(factor, common);
    return dependence;
}

/// Lowering the powers of a square root hides a common factor such as (1 + sqrt(b))^12 from the gcd.
Dependence shortest(const Functions& functions, const Dependence& dependence) {
    Dependence best = dependence;
    for (const auto& [place, factor] : dependence) {
        for (const int generator : factor.support()) {
            const Functions::Atom* atom = functions.atom(generator);
            if (atom == nullptr || atom->kind != Functions::Kind::root || atom->index != 2) continue;
            const std::optional<Dependence> other = rationalised(functions, dependence, place, generator);
            if (other && term_count(*other) < term_count(best)) best = *other;
        }
    }
    return best;
}

}  // namespace

std::vector<Relation> find_relations(const Expert& expert, const Numbers& truth) {
    const Jet jet(expert);
    const Span span = span_of(jet.functions, jet.list);
    std::vector<Relation> relations;
    for (const Dependence& found : span.relations) {
        const Dependence dependence = shortest(jet.functions, found);
        const auto& [last, lead] = *dependence.rbegin();
        Relation relation{{jet.functions.text(lead), jet.labels[last]}};
        for (const auto& [place, factor] : dependence) {
            if (place != last) relation.right.push_back({jet.functions.text(-factor), jet.labels[place]});
        }
        relations.push_back(relation);
    }
    Polynomials basis;
    for (const int place : span.basis) basis.push_back(jet.list[place]);
    const auto hidden = hidden_relations(jet.functions, basis, truth);
    if (!hidden) throw InputError("the model's derivatives are defined at too few values of the covariates");
    for (const std::map<int, double>& dependence : *hidden) {
        Relation relation{{"1", jet.labels[span.basis[dependence.rbegin()->first]]}, {}, false};
        for (const auto& [place, factor] : dependence) {
            if (place != dependence.rbegin()->first)
                relation.right.push_back({fmt::format("{:.8g}", factor), jet.labels[span.basis[place]]});
        }
        relations.push_back(relation);
    }
    return relations;
}

}  // namespace rbar
