#pragma once

#include <doctest/doctest.h>

#include "route/weights.hpp"

namespace rbar::test {

/// Compares the tape's derivatives of a number with central differences, at up to `most` entries of each parameter.
inline void check_gradients(const std::vector<route::Parameter*>& parameters,
                            const std::function<double(bool differentiate)>& value, int most = 1000) {
    constexpr double step = 1e-6;
    value(true);
    for (route::Parameter* parameter : parameters) {
        if (parameter->frozen) continue;
        REQUIRE(parameter->gradient.size() == parameter->value.size());
        for (Eigen::Index i = 0; i < parameter->value.size(); i += 1 + parameter->value.size() / most) {
            double& entry = parameter->value.data()[i];
            const double middle = entry;
            entry = middle + step;
            const double above = value(false);
            entry = middle - step;
            const double below = value(false);
            entry = middle;
            CHECK(parameter->gradient.data()[i] == doctest::Approx((above - below) / (2 * step)).epsilon(1e-5));
        }
    }
}

}  // namespace rbar::test
