#include "route/tasks/split.hpp"

#include <algorithm>
#include <cmath>

namespace rbar::route {

namespace {

/// std::shuffle may differ between libraries, and a seed must give the same split everywhere.
void shuffle(std::vector<int>& items, Random& random) {
    for (int left = static_cast<int>(items.size()); left > 1; --left)
        std::swap(items[left - 1], items[random.below(left)]);
}

}  // namespace

Split stratified_split(const std::vector<int>& strata, double share, Random& random) {
    std::vector<std::vector<int>> members(std::ranges::max(strata) + 1);
    for (int item = 0; item < std::ssize(strata); ++item) members[strata[item]].push_back(item);
    Split split;
    for (std::vector<int>& items : members) {
        shuffle(items, random);
        const long size = std::ssize(items);
        const long tested = size < 2 ? 0 : std::clamp(std::lround(share * static_cast<double>(size)), 1L, size - 1);
        split.test.insert(split.test.end(), items.begin(), items.begin() + tested);
        split.train.insert(split.train.end(), items.begin() + tested, items.end());
    }
    shuffle(split.train, random);
    shuffle(split.test, random);
    return split;
}

}  // namespace rbar::route
