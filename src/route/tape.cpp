#include "tape.hpp"

#include <algorithm>

namespace rbar::route {

Var Tape::push(Matrix value, bool needs_gradient, Backward backward) {
    nodes_.push_back({this, std::move(value), {}, needs_gradient, std::move(backward)});
    return Var(nodes_.back());
}

Var Tape::constant(Matrix value) { return push(std::move(value), false, {}); }

Var Tape::leaf(Parameter& parameter) {
    return push(parameter.value, differentiate_ && !parameter.frozen,
                [&parameter](const Matrix& gradient, const Matrix&) {
                    if (parameter.gradient.size() == 0) {
                        parameter.gradient = gradient;
                    } else {
                        parameter.gradient += gradient;
                    }
                });
}

Var Tape::record(Matrix value, const std::vector<Var>& operands, Backward backward) {
    return push(std::move(value), std::ranges::any_of(operands, &Var::needs_gradient), std::move(backward));
}

void Tape::backward(Var result) {
    result.add_gradient(Matrix::Ones(1, 1));
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        if (node->gradient.size() == 0) continue;
        node->backward(node->gradient, node->value);
        node->gradient = Matrix();
    }
}

}  // namespace rbar::route
