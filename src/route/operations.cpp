#include "operations.hpp"

#include "kernels.hpp"

namespace rbar::route {

namespace {

constexpr double least_squared_length = 1e-16;

bool same_shape(const Matrix& a, const Matrix& b) { return a.rows() == b.rows() && a.cols() == b.cols(); }

Matrix plus(const Matrix& a, const Matrix& b) {
    if (same_shape(a, b)) return a + b;
    if (b.size() == 1) return a.array() + b(0, 0);
    if (b.cols() == 1) return a.colwise() + b.col(0);
    Matrix sum(a.rows(), a.cols());
    for (Eigen::Index j = 0; j < a.cols(); ++j) sum.col(j) = a.col(j).array() + b(0, j);
    return sum;
}

Matrix scaled_rows(Eigen::Index rows, const Matrix& a, const Matrix& weights) {
    Matrix sum = Matrix::Zero(rows, a.cols());
    add_scaled_rows(sum, a, weights);
    return sum;
}

Matrix times(const Matrix& a, const Matrix& b) {
    if (same_shape(a, b)) return a.cwiseProduct(b);
    if (b.size() == 1) return a * b(0, 0);
    if (b.cols() == 1) return scaled_rows(a.rows(), a, b);
    return a * b.row(0).asDiagonal();
}

/// Row sums, a column at a time, which is the order of the storage.
template <class Expression>
Matrix sum_of_columns(const Expression& a) {
    Matrix sum = a.col(0);
    for (Eigen::Index j = 1; j < a.cols(); ++j) sum.col(0) += a.col(j);
    return sum;
}

/// An operand that was repeated gets the sum of its copies' gradients.
template <class Expression>
void add_gradient_of_copies(Var operand, const Expression& gradient) {
    if (!operand.needs_gradient()) return;
    if (operand.rows() == gradient.rows() && operand.cols() == gradient.cols()) return operand.add_gradient(gradient);
    if (operand.value().size() == 1) return operand.add_gradient(Matrix::Constant(1, 1, gradient.sum()));
    if (operand.cols() == 1) return operand.add_gradient(sum_of_columns(gradient));
    operand.add_gradient(gradient.colwise().sum());
}

/// `slope` gives the derivatives from the operand and the result.
template <class Slope>
Var entrywise(Var a, Matrix value, Slope slope) {
    return a.tape().record(std::move(value), {a}, [a, slope](const Matrix& gradient, const Matrix& result) {
        a.add_gradient((gradient.array() * slope(a.value().array(), result.array())).matrix());
    });
}

Matrix sum_of_parts(const Matrix& a, int parts) {
    const Eigen::Index examples = a.rows() / parts;
    Matrix sum = a.topRows(examples);
    for (int part = 1; part < parts; ++part) sum += a.middleRows(part * examples, examples);
    return sum;
}

Matrix stacked(const Matrix& a, int parts) {
    Matrix copies(a.rows() * parts, a.cols());
    for (int part = 0; part < parts; ++part) copies.middleRows(part * a.rows(), a.rows()) = a;
    return copies;
}

}  // namespace

Var operator+(Var a, Var b) {
    return a.tape().record(plus(a.value(), b.value()), {a, b}, [a, b](const Matrix& gradient, const Matrix&) {
        a.add_gradient(gradient);
        add_gradient_of_copies(b, gradient);
    });
}

Var operator*(Var a, Var b) {
    return a.tape().record(times(a.value(), b.value()), {a, b}, [a, b](const Matrix& gradient, const Matrix&) {
        if (a.needs_gradient()) a.add_gradient(times(gradient, b.value()));
        add_gradient_of_copies(b, gradient.cwiseProduct(a.value()));
    });
}

Var operator*(double factor, Var a) {
    return entrywise(a, factor * a.value(), [factor](const auto&, const auto&) { return factor; });
}

Var operator+(Var a, double number) { return a + a.tape().constant(Matrix::Constant(1, 1, number)); }

Var product(Var a, Var b) {
    Matrix value = Matrix::Zero(a.rows(), b.cols());
    add_product(value, a.value(), b.value());
    return a.tape().record(std::move(value), {a, b}, [a, b](const Matrix& gradient, const Matrix&) {
        if (a.needs_gradient()) add_product(a.gradient(), gradient, b.value(), true);
        if (b.needs_gradient()) add_product(b.gradient(), a.value().transpose(), gradient);
    });
}

Var relu(Var a) {
    // Unlike a maximum, this form keeps a NaN. Unlike a comparison, Eigen vectorises the quotient, which is 0 or 1.
    return entrywise(a, (a.value() + a.value().cwiseAbs()) / 2,
                     [](const auto&, const auto& y) { return y / y.max(std::numeric_limits<double>::min()); });
}

Var tanh(Var a) {
    return entrywise(a, a.value().array().tanh(), [](const auto&, const auto& y) { return 1 - y.square(); });
}

Var exp(Var a) {
    return entrywise(a, a.value().unaryExpr([](double x) { return std::exp(x); }),
                     [](const auto&, const auto& y) { return y; });
}

Var softplus(Var a) {
    return entrywise(a, a.value().array().max(0) + (-a.value().array().abs()).exp().log1p(),
                     [](const auto& x, const auto& y) { return (x - y).exp(); });
}

Var reciprocal(Var a) {
    return entrywise(a, a.value().cwiseInverse(), [](const auto&, const auto& y) { return -y.square(); });
}

Var row_sums(Var a) { return product(a, a.tape().constant(Matrix::Ones(a.cols(), 1))); }

Var column_means(Var a) {
    return product(a.tape().constant(Matrix::Constant(1, a.rows(), 1 / static_cast<double>(a.rows()))), a);
}

Var mean(Var a) { return 1 / static_cast<double>(a.cols()) * row_sums(column_means(a)); }

Var row_dots(Var a, Var b) {
    return a.tape().record(dots_of_rows(a.value(), b.value()), {a, b}, [a, b](const Matrix& gradient, const Matrix&) {
        if (a.needs_gradient()) add_scaled_rows(a.gradient(), b.value(), gradient);
        if (b.needs_gradient()) add_scaled_rows(b.gradient(), a.value(), gradient);
    });
}

Var log_softmax(Var a) {
    const Matrix shifted = plus(a.value(), -a.value().rowwise().maxCoeff());
    const Matrix total = sum_of_columns(Matrix(shifted.array().exp()));
    return a.tape().record(plus(shifted, -total.array().log()), {a}, [a](const Matrix& gradient, const Matrix& result) {
        a.add_gradient(gradient - times(result.array().exp(), sum_of_columns(gradient)));
    });
}

Var unit_rows(Var a) {
    const Matrix scale = (dots_of_rows(a.value(), a.value()).array() + least_squared_length).rsqrt();
    return a.tape().record(times(a.value(), scale), {a}, [a, scale](const Matrix& gradient, const Matrix& result) {
        add_scaled_rows(a.gradient(), gradient, scale);
        add_scaled_rows(a.gradient(), result, -scale.cwiseProduct(dots_of_rows(gradient, result)));
    });
}

Var layer_norm(Var a) {
    const auto size = static_cast<double>(a.cols());
    return std::sqrt(size) * unit_rows(a - 1 / size * row_sums(a));
}

Var column(Var a, Eigen::Index index) {
    return a.tape().record(a.value().col(index), {a},
                           [a, index](const Matrix& gradient, const Matrix&) { a.gradient().col(index) += gradient; });
}

Var side_by_side(const std::vector<Var>& blocks) {
    Eigen::Index end = 0;
    for (const Var block : blocks) end += block.cols();
    Matrix whole(blocks[0].rows(), end);
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
        end -= block->cols();
        whole.middleCols(end, block->cols()) = block->value();
    }
    return blocks[0].tape().record(std::move(whole), blocks, [blocks](const Matrix& gradient, const Matrix&) {
        Eigen::Index start = 0;
        for (const Var block : blocks) {
            block.add_gradient(gradient.middleCols(start, block.cols()));
            start += block.cols();
        }
    });
}

Var pool(Var a, int parts) {
    if (parts == 1) return a;
    return a.tape().record(
        sum_of_parts(a.value(), parts) / parts, {a},
        [a, parts](const Matrix& gradient, const Matrix&) { a.add_gradient(stacked(gradient / parts, parts)); });
}

Var weighted_pool(Var a, Var weights, int parts) {
    const Var shares = 1.0 / parts * weights;
    return a.tape().record(scaled_rows(a.rows() / parts, a.value(), shares.value()), {a, shares},
                           [a, shares](const Matrix& gradient, const Matrix&) {
                               if (a.needs_gradient()) add_scaled_rows(a.gradient(), gradient, shares.value());
                               if (shares.needs_gradient()) shares.add_gradient(dots_of_rows(a.value(), gradient));
                           });
}

Var spread(Var a, int parts) {
    if (parts == 1) return a;
    return a.tape().record(stacked(a.value(), parts), {a}, [a, parts](const Matrix& gradient, const Matrix&) {
        a.add_gradient(sum_of_parts(gradient, parts));
    });
}

}  // namespace rbar::route
