#pragma once

#include "tape.hpp"

namespace rbar::route {

// The loops that training spends its time in. Eigen would use only the vector width that the build assumes; these use
// the widest that the processor has. A matrix with fewer rows than another is repeated downwards to match it.

/// sum += a·b, or a times the transpose of b.
void add_product(Matrix& sum, const Matrix& a, const Matrix& b, bool transpose_b = false);
/// Row i of `sum` gains row i of `a` times weights(i). The column `weights` has the most rows.
void add_scaled_rows(Matrix& sum, const Matrix& a, const Matrix& weights);
/// A column of dot products, one for each row of `a`.
Matrix dots_of_rows(const Matrix& a, const Matrix& b);

}  // namespace rbar::route
