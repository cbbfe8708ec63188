#pragma once

#include "rbar/algebra/polynomial.hpp"

namespace rbar {

/// Every monomial in these generators, of degree 0 to `most`.
Polynomials monomials_up_to(const Ring& ring, const std::vector<int>& generators, int most);

Names texts(const Polynomials& polynomials);

}  // namespace rbar
