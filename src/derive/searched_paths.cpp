#include <fmt/core.h>

#include <algorithm>

#include "derive/paths.hpp"
#include "derive/row_family.hpp"

namespace rbar {

namespace {

constexpr int depth_order = 5;
constexpr double least_seconds = 5;

}  // namespace

std::optional<Path> searched_path(Expansion& expansion, const std::map<int, int>& speeds, int order,
                                  const std::set<int>& wanted, int m, const SolveOptions& options) {
    Truncation truncation{.most = order - 1};
    for (const auto& [p, speed] : speeds) truncation.weights[p] = speed;
    Polynomials rows;
    for (const TableRow& row : expansion.rows(expansion.series(truncation), truncation)) rows.push_back(row.polynomial);
    const Problem problem(row_family(rows, wanted, speeds), m);

    SolveOptions brief = options;
    brief.search_seconds = std::max(least_seconds, options.search_seconds / 6);
    brief.efforts = 2;
    brief.elimination = false;
    const Verdict verdict = solve(problem, order - 1, brief);
    const auto* found = std::get_if<Solvable>(&verdict);
    if (found == nullptr) return std::nullopt;

    Path path{order};
    const Candidate& solution = found->witness.solution();
    path.point = solution.point;
    for (const Component& part : solution.components) {
        path.parts.push_back({part.weight, part.weight.ring().constant(1), part.roots_of});
        for (const auto& [name, value] : part.values) {
            path.parts.back().moves[unknown_parameter(name)].emplace(speeds.at(unknown_parameter(name)), value);
            const bool moves = part.roots_of ? value.degree() < part.count() && !value.is_zero()
                                             : solution.point.certain_sign(value) != 0;
            if (moves) path.speeds[unknown_parameter(name)] = speeds.at(unknown_parameter(name));
        }
    }
    std::map<std::string, std::string> values;
    for (const auto& [name, value] : decimals(problem, found->witness, 4)) values[name] = value;
    const auto listed = [&](const std::string& unknown) {
        Names all;
        for (int j = 0; j < m; ++j) all.push_back(values.at(problem.name(unknown, j)));
        return "(" + join(all) + ")";
    };
    Names parts;
    for (const auto& [p, speed] : path.speeds)
        parts.push_back(fmt::format("{} by {}*e^{}", expansion.expert().name(p), listed(unknown_name(p)), speed));
    path.description = fmt::format("move {} with weights {}, a certified {}: h = O(e^{})", join(parts), listed("w"),
                                   solution.origin, order);
    return path;
}

std::map<int, int> interaction_speeds(Expansion& expansion, const std::set<int>& parameters, const std::set<int>& all) {
    Truncation truncation{.most = depth_order};
    for (const int p : all) truncation.weights[p] = parameters.contains(p) ? 1 : depth_order;
    std::map<int, std::vector<Monomial>> partners;
    for (const TableRow& row : expansion.rows(expansion.series(truncation), truncation)) {
        const std::vector<Term> terms = row.polynomial.terms();
        const auto linear =
            std::find_if(terms.begin(), terms.end(), [](const Term& term) { return degree(term.monomial) == 1; });
        if (linear == terms.end()) continue;
        const int p = Polynomial(row.polynomial.ring(), {*linear}).support()[0];
        for (const Term& term : terms) {
            if (term.monomial[p] == 0 && degree(term.monomial) > 1) partners[p].push_back(term.monomial);
        }
    }
    for (std::size_t round = 0; round < depth_order; ++round) {
        for (const auto& [p, monomials] : partners) {
            Rational least = truncation.weight(monomials[0]);
            for (const Monomial& monomial : monomials) least = std::min(least, truncation.weight(monomial));
            truncation.weights[p] = std::min(least, Rational(2 * depth_order));
        }
    }
    std::map<int, int> speeds;
    for (const auto& [p, weight] : truncation.weights) {
        if (parameters.contains(p) || partners.contains(p)) speeds[p] = *weight.to_int();
    }
    return speeds;
}

}  // namespace rbar
