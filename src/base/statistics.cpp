#include "rbar/base/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rbar {

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile(std::vector<double> values, double level) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return NAN;
    std::ranges::sort(values);
    const double place = level * static_cast<double>(values.size() - 1);
    return std::lerp(values[static_cast<std::size_t>(place)], values[static_cast<std::size_t>(std::ceil(place))],
                     place - std::floor(place));
}

}  // namespace rbar
