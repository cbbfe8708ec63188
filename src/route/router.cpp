#include "router.hpp"

namespace rbar::route {

Routing dense_routing(Var probabilities, int parts) {
    // A module that every part shuns must not give 0/0.
    constexpr double least_total = 1e-12;
    if (parts == 1) return {probabilities, {probabilities}, probabilities.value()};
    const Var scale = spread(reciprocal(pool(probabilities, parts) + least_total), parts);
    return {probabilities * scale, {probabilities}, probabilities.value()};
}

Var importance_loss(const Pass& pass) {
    std::vector<Var> terms;
    for (const Routing& routing : pass.routings) {
        Var total = column_means(routing.probabilities[0]);
        for (std::size_t k = 1; k < routing.probabilities.size(); ++k)
            total = total + column_means(routing.probabilities[k]);
        const Var excess = total * reciprocal(mean(total)) + -1.0;
        terms.push_back(mean(excess * excess));
    }
    return row_sums(side_by_side(terms));
}

}  // namespace rbar::route
