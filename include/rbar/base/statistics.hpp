#pragma once

#include <span>
#include <vector>

namespace rbar {

double mean_of(std::span<const double> values);

/// Interpolates between the sorted values, as R's default does. A NaN is left out, and no values give NaN.
double quantile(std::vector<double> values, double level);

}  // namespace rbar
