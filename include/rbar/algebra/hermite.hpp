#pragma once

#include "rbar/algebra/polynomial.hpp"

namespace rbar {

/// He_n(z) for a normal law of this variance: He_(k+1) = z·He_k - k·variance·He_(k-1). With a shift of 1, the factor is
/// k + 1 in place of k, which gives the associated polynomial.
Polynomial hermite(const Polynomial& z, int n, const Rational& variance = 1, int shift = 0);

}  // namespace rbar
