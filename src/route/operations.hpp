#pragma once

#include "tape.hpp"

namespace rbar::route {

// Rows are inputs and columns are features. Where examples have several parts, all first parts come first.

/// Entry by entry. The right operand may also be one row, one column or one number, which is then repeated.
Var operator+(Var a, Var b);
Var operator*(Var a, Var b);
Var operator*(double factor, Var a);
Var operator+(Var a, double number);
inline Var operator-(Var a, Var b) { return a + -1.0 * b; }

Var product(Var a, Var b);

Var relu(Var a);
Var tanh(Var a);
Var exp(Var a);
Var softplus(Var a);
Var reciprocal(Var a);

Var row_sums(Var a);
Var column_means(Var a);
Var mean(Var a);
/// The dot product of each row of `a` with that of `b`. If `b` has a row for each example, its parts share it.
Var row_dots(Var a, Var b);

// Each of these works on one row at a time.
Var log_softmax(Var a);
inline Var softmax(Var a) { return exp(log_softmax(a)); }
/// Divides by the length. A row of zeros stays so.
Var unit_rows(Var a);
/// To mean 0 and variance 1, with no gain or bias.
Var layer_norm(Var a);

Var column(Var a, Eigen::Index index);
Var side_by_side(const std::vector<Var>& blocks);
/// One row for each example: the mean over its parts.
Var pool(Var a, int parts);
/// The same as pool(a * weights, parts) for a column of weights, in fewer passes over `a`.
Var weighted_pool(Var a, Var weights, int parts);
/// Gives each part its example's row.
Var spread(Var a, int parts);

}  // namespace rbar::route
