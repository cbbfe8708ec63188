#pragma once

#include "route/router.hpp"

namespace rbar::route {

/// A linear score for each module of each layer. Modules that came together form a block, so that freezing can
/// tell the old from the new.
class Gates {
public:
    void add(const LayerShape& shape, int count, Weights& weights, Random& random);
    std::vector<Var> blocks(const LayerState& state) const;
    Var scores(const LayerState& state) const { return side_by_side(blocks(state)); }

private:
    std::vector<std::vector<Linear>> layers_;
};

/// A 1 at each of the `count` largest entries of a row, and 0 elsewhere. Ties go to the left.
Matrix largest(const Matrix& scores, int count);
/// Adding it to log-probabilities and taking the largest is a draw from those probabilities.
Matrix gumbel_noise(Eigen::Index rows, Eigen::Index columns, Random& random);

}  // namespace rbar::route
