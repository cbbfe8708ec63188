#pragma once

#include <Eigen/Core>
#include <deque>
#include <functional>
#include <vector>

namespace rbar::route {

using Matrix = Eigen::MatrixXd;

struct Parameter {
    Matrix value;
    Matrix gradient;  ///< Empty until a backward pass reaches it.
    bool frozen = false;
};

class Tape;

/// A matrix on a tape. It is a handle, valid while the tape lives.
class Var {
public:
    const Matrix& value() const { return node_->value; }
    Eigen::Index rows() const { return value().rows(); }
    Eigen::Index cols() const { return value().cols(); }
    Tape& tape() const { return *node_->tape; }
    bool needs_gradient() const { return node_->needs_gradient; }

    /// For adding to a part of it. Call it only if it is needed.
    Matrix& gradient() const {
        if (node_->gradient.size() == 0) node_->gradient.setZero(rows(), cols());
        return node_->gradient;
    }

    /// Eigen's expressions are lazy, so a gradient that nothing needs costs nothing.
    template <class Expression>
    void add_gradient(const Expression& more) const {
        if (!needs_gradient()) return;
        if (node_->gradient.size() == 0) {
            node_->gradient.noalias() = more;
        } else {
            node_->gradient.noalias() += more;
        }
    }

    void add_gradient(Matrix&& more) const {
        if (!needs_gradient() || node_->gradient.size() > 0) return add_gradient(more);
        node_->gradient = std::move(more);
    }

private:
    friend class Tape;
    struct Node {
        Tape* tape;
        Matrix value, gradient;
        bool needs_gradient;
        std::function<void(const Matrix& gradient, const Matrix& value)> backward;
    };
    explicit Var(Node& node) : node_(&node) {}

    Node* node_;
};

/// Records operations in order, and differentiates them in reverse.
class Tape {
public:
    /// Given the gradient and the value of a result, it adds to the gradients of the operands.
    using Backward = std::function<void(const Matrix& gradient, const Matrix& value)>;

    explicit Tape(bool differentiate) : differentiate_(differentiate) {}
    Tape(const Tape&) = delete;
    Tape& operator=(const Tape&) = delete;

    Var constant(Matrix value);
    Var leaf(Parameter& parameter);
    Var record(Matrix value, const std::vector<Var>& operands, Backward backward);

    /// Adds the derivatives of a 1 x 1 result to the gradients of the parameters that are not frozen.
    void backward(Var result);

private:
    Var push(Matrix value, bool needs_gradient, Backward backward);

    bool differentiate_;
    std::deque<Var::Node> nodes_;
};

}  // namespace rbar::route
