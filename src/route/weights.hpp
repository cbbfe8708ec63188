#pragma once

#include "operations.hpp"
#include "rbar/base/random.hpp"

namespace rbar::route {

/// x·weight + bias, for each row x.
struct Linear {
    Parameter *weight = nullptr, *bias = nullptr;

    Var operator()(Var x) const { return product(x, x.tape().leaf(*weight)) + x.tape().leaf(*bias); }
};

/// Owns a network's parameters, whose addresses never change, and moves them by Adam.
class Weights {
public:
    Parameter& add(Matrix value);
    /// Uniform within scale / sqrt(inputs) of 0.
    Linear linear(int inputs, int outputs, Random& random, double scale = 1);

    /// Those added later are free.
    void freeze();
    /// One step along the gradients, which it then clears.
    void step(double learning_rate);
    std::vector<Parameter*> all();

private:
    struct Entry {
        Parameter parameter;
        Matrix mean, square;  ///< Running means of the gradient and of its square.
        int steps = 0;
    };
    std::deque<Entry> entries_;
};

Matrix normal_matrix(Eigen::Index rows, Eigen::Index columns, Random& random);

}  // namespace rbar::route
