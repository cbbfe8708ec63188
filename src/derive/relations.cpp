#include "derive/relations.hpp"

#include <fmt/core.h>

#include "derive/jet.hpp"
#include "derive/span.hpp"

namespace rbar {

std::vector<Relation> find_relations(const Expert& expert, const Numbers& truth) {
    const Jet jet(expert);
    const Span span = span_of(jet.functions, jet.list);
    std::vector<Relation> relations;
    for (const Dependence& dependence : span.relations) {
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
