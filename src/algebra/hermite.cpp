#include "rbar/algebra/hermite.hpp"

#include <utility>

namespace rbar {

Polynomial hermite(const Polynomial& z, int n, const Rational& variance, int shift) {
    Polynomial last = z.ring().constant(1), before(z.ring());
    for (int k = 0; k < n; ++k) before = std::exchange(last, z * last - before * (variance * (k + shift)));
    return last;
}

}  // namespace rbar
