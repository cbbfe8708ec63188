#include "matching.hpp"

#include <algorithm>
#include <utility>

namespace rbar::route {

// Columns are matched one at a time, each along the alternating path that gains most. Because the matching so far is
// the best of its size, no cycle gains, and repeated relaxation finds that path.
std::int64_t best_matching(const std::vector<std::vector<int>>& counts) {
    if (counts.empty()) return 0;
    const std::size_t columns = counts[0].size(), rows = std::max(counts.size(), columns), none = rows;
    const auto count = [&](std::size_t row, std::size_t column) {
        return row < counts.size() ? counts[row][column] : 0;
    };
    std::vector<std::size_t> partner(rows, none);
    std::int64_t total = 0;
    for (std::size_t column = 0; column < columns; ++column) {
        std::vector<std::int64_t> gain(rows);
        std::vector<std::size_t> previous(rows, none);
        for (std::size_t row = 0; row < rows; ++row) gain[row] = count(row, column);
        for (bool changed = true; std::exchange(changed, false);) {
            for (std::size_t from = 0; from < rows; ++from) {
                for (std::size_t to = 0; partner[from] != none && to < rows; ++to) {
                    const std::int64_t moved = gain[from] - count(from, partner[from]) + count(to, partner[from]);
                    if (moved <= gain[to]) continue;
                    gain[to] = moved;
                    previous[to] = from;
                    changed = true;
                }
            }
        }
        std::size_t end = none;
        for (std::size_t row = 0; row < rows; ++row) {
            if (partner[row] == none && (end == none || gain[row] > gain[end])) end = row;
        }
        total += gain[end];
        for (; previous[end] != none; end = previous[end]) partner[end] = partner[previous[end]];
        partner[end] = column;
    }
    return total;
}

}  // namespace rbar::route
