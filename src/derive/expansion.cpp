#include "derive/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "derive/span.hpp"
#include "rbar/base/deadline.hpp"

namespace rbar {

namespace {

constexpr std::size_t max_monomials = 60000;
constexpr long max_terms = 400000;

/// Visits the monomials of a truncation but 1, each after its divisors. Where `visit` is false, multiples may be
/// skipped.
void each_monomial(const Truncation& truncation, int size, const std::function<bool(const Monomial&)>& visit) {
    Monomial monomial(size);
    std::size_t count = 0;
    using Place = std::map<int, Rational>::const_reverse_iterator;
    const std::function<void(Place, const Rational&)> extend = [&](Place end, const Rational& used) {
        for (auto place = truncation.weights.rbegin(); place != end; ++place) {
            const auto& [p, weight] = *place;
            for (Rational total = used + weight; total <= truncation.most; total += weight) {
                if (++monomial[p] > (weight.is_zero() ? truncation.caps.at(p) : monomial[p])) break;
                if (++count > max_monomials)
                    throw LimitError(fmt::format("an expansion has more than {} terms", max_monomials));
                if (!visit(monomial)) break;
                extend(place, total);
            }
            monomial[p] = 0;
        }
    };
    extend(truncation.weights.rend(), 0);
}

int first_used(const Monomial& monomial) {
    return static_cast<int>(std::find_if(monomial.begin(), monomial.end(), [](int power) { return power > 0; }) -
                            monomial.begin());
}

}  // namespace

Rational Truncation::weight(const Monomial& monomial) const {
    Rational total;
    for (const auto& [p, each] : weights) {
        if (monomial[p] > 0) total += each * monomial[p];
    }
    return total;
}

Expansion::Expansion(Expert expert, Numbers truth)
    : expert_(std::move(expert)),
      truth_(std::move(truth)),
      specialiser_(expert_.functions, truth_, true, expert_.digits),
      displacements_(expert_.functions.parameters()),
      symbolic_{{Monomial(expert_.size()), expert_.exponent}} {}

const Polynomial& Expansion::symbolic(const Monomial& monomial) {
    if (const auto known = symbolic_.find(monomial); known != symbolic_.end()) return known->second;
    Monomial lower = monomial;
    const int p = first_used(monomial);
    --lower[p];
    return symbolic_.emplace(monomial, expert_.functions.derivative(symbolic(lower), p) / monomial[p]).first->second;
}

Polynomial Expansion::coefficient(const Monomial& monomial) {
    if (!numeric_.contains(monomial)) numeric_.emplace(monomial, specialiser_(expert_.functions, symbolic(monomial)));
    return numeric_.at(monomial);
}

Polynomial Expansion::first_derivative(int parameter) {
    return coefficient(displacements_.generator(parameter).term(0).monomial);
}

Table Expansion::exponent(const Truncation& truncation) {
    Table table;
    each_monomial(truncation, expert_.size(), [&](const Monomial& monomial) {
        if (symbolic(monomial).is_zero()) return false;
        if (!coefficient(monomial).is_zero()) table.emplace(monomial, coefficient(monomial));
        return true;
    });
    return table;
}

Table Expansion::series(const Truncation& truncation) {
    // With S = exp(L), differentiating by δ_p gives α_p·S_α = Σ β_p·L_β·S_(α-β).
    const Table logarithm = exponent(truncation);
    Table table{{Monomial(expert_.size()), functions().ring().constant(1)}};
    long terms = 0;
    each_monomial(truncation, expert_.size(), [&](const Monomial& alpha) {
        const int p = first_used(alpha);
        Polynomial total(functions().ring());
        for (const auto& [beta, part] : logarithm) {
            if (beta[p] == 0) continue;
            Monomial rest = alpha;
            std::transform(rest.begin(), rest.end(), beta.begin(), rest.begin(), std::minus());
            if (const auto found = table.find(rest); found != table.end())
                total += expert_.times(part, found->second) * Rational(beta[p], alpha[p]);
        }
        if ((terms += total.size()) > max_terms)
            throw LimitError(fmt::format("an expansion has more than {} terms", max_terms));
        if (!total.is_zero()) table.emplace(alpha, total);
        return true;
    });
    return table;
}

std::vector<TableRow> Expansion::rows(const Table& table, const Truncation& truncation) const {
    // Within one weight, the monomials with a parameter of weight 0 come last.
    std::vector<std::tuple<Rational, bool, int, Monomial>> columns;
    for (const auto& [monomial, f] : table) {
        const bool capped = std::any_of(truncation.caps.begin(), truncation.caps.end(),
                                        [&](const auto& cap) { return monomial[cap.first] > 0; });
        columns.emplace_back(truncation.weight(monomial), capped, degree(monomial), monomial);
    }
    std::sort(columns.begin(), columns.end());
    Polynomials list;
    for (const auto& column : columns) list.push_back(table.at(std::get<3>(column)));
    const Polynomials whole = functions().cleared(list);

    using Sparse = std::map<std::size_t, Rational>;
    std::map<Monomial, Sparse> matrix;
    for (std::size_t column = 0; column < whole.size(); ++column) {
        for (const Term& term : whole[column].terms()) matrix[term.monomial][column] = term.coefficient;
    }
    std::map<std::size_t, std::pair<Sparse, std::string>> echelon;
    for (auto& [monomial, row] : matrix) {
        check_deadline();
        std::string label;
        if (whole == list) label = functions().text(Polynomial(functions().ring(), {{1, monomial}}));
        while (!row.empty() && echelon.contains(row.begin()->first)) {
            const Sparse& pivot = echelon.at(row.begin()->first).first;
            const Rational ratio = -row.begin()->second / pivot.begin()->second;
            for (const auto& [column, value] : pivot) {
                if ((row[column] += value * ratio).is_zero()) row.erase(column);
            }
            label.clear();
        }
        if (!row.empty()) echelon.emplace(row.begin()->first, std::pair(row, label));
    }
    std::vector<TableRow> all;
    for (const auto& [first, row] : echelon) {
        std::vector<Term> terms;
        for (const auto& [column, value] : row.first) terms.push_back({value, std::get<3>(columns[column])});
        if (degree(terms[0].monomial) > 0) all.push_back({row.second, Polynomial(displacements_, terms)});
    }
    return all;
}

bool Expansion::is_faithful(const Table& table) const {
    std::map<int, std::set<Polynomial>> by_power;
    bool has_atom = false;
    for (const auto& [monomial, f] : table) {
        has_atom = has_atom || (!f.number() && f.support().back() >= functions().first_atom());
        for (const auto& [power, part] : f.collect(1)) by_power[power[0]].insert(part.normalised());
    }
    return !has_atom || std::all_of(by_power.begin(), by_power.end(), [&](const auto& group) {
        const Polynomials list(group.second.begin(), group.second.end());
        Polynomials basis;
        for (const int place : span_of(functions(), list).basis) basis.push_back(list[place]);
        const auto hidden = hidden_relations(functions(), basis, truth_);
        return hidden && hidden->empty();
    });
}

}  // namespace rbar
