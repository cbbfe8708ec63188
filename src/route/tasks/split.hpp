#pragma once

#include <vector>

#include "rbar/base/random.hpp"

namespace rbar::route {

struct Split {
    std::vector<int> train, test;
};

/// Deals the items 0, 1, ... into two sides in random order, testing on about `share` of each stratum. Strata are
/// counted from 0. One with two items or more is on both sides, and one with a single item is trained on.
Split stratified_split(const std::vector<int>& strata, double share, Random& random);

}  // namespace rbar::route
