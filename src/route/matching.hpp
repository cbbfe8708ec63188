#pragma once

#include <cstdint>
#include <vector>

namespace rbar::route {

/// The largest sum of entries with no two in one row or column. The rows have equal lengths, and no entry is negative.
std::int64_t best_matching(const std::vector<std::vector<int>>& counts);

}  // namespace rbar::route
