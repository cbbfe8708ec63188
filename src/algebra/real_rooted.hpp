#pragma once

#include <optional>

#include "algebra/flint.hpp"

namespace rbar {

/// The roots of f, upwards and to `precision` bits, if it can be proved that they are all real and simple. For a
/// quadrature rule of hundreds of nodes this is far quicker than finding the complex roots, and it keeps the deadline.
std::optional<Balls> roots_if_all_real(const fmpz_poly_struct* f, long precision);

}  // namespace rbar
