#include "weights.hpp"

namespace rbar::route {

Parameter& Weights::add(Matrix value) {
    Entry& entry = entries_.emplace_back();
    entry.mean = entry.square = Matrix::Zero(value.rows(), value.cols());
    entry.parameter.value = std::move(value);
    return entry.parameter;
}

Linear Weights::linear(int inputs, int outputs, Random& random, double scale) {
    const double bound = scale / std::sqrt(inputs);
    const auto drawn = [&](int rows) {
        Matrix entries(rows, outputs);
        for (double& entry : entries.reshaped()) entry = random.uniform(-bound, bound);
        return &add(std::move(entries));
    };
    return {drawn(inputs), drawn(1)};
}

void Weights::freeze() {
    for (Entry& entry : entries_) entry.parameter.frozen = true;
}

void Weights::step(double learning_rate) {
    constexpr double mean_decay = 0.9, square_decay = 0.999, least_root = 1e-8;
    // Without it, the means of a dead unit decay into subnormal numbers, on which arithmetic is slow.
    constexpr double floor = 1e-100;
    for (auto& [parameter, mean, square, steps] : entries_) {
        if (parameter.gradient.size() == 0) continue;
        ++steps;
        mean = (mean_decay * mean + (1 - mean_decay) * parameter.gradient).array() + floor;
        square = (square_decay * square + (1 - square_decay) * parameter.gradient.cwiseAbs2()).array() + floor;
        const double root_bias = std::sqrt(1 - std::pow(square_decay, steps));
        const double rate = learning_rate * root_bias / (1 - std::pow(mean_decay, steps));
        parameter.value.array() -= rate * mean.array() / (square.array().sqrt() + least_root * root_bias);
        parameter.gradient = Matrix();
    }
}

std::vector<Parameter*> Weights::all() {
    std::vector<Parameter*> parameters;
    for (Entry& entry : entries_) parameters.push_back(&entry.parameter);
    return parameters;
}

Matrix normal_matrix(Eigen::Index rows, Eigen::Index columns, Random& random) {
    Matrix drawn(rows, columns);
    for (double& entry : drawn.reshaped()) entry = random.normal();
    return drawn;
}

}  // namespace rbar::route
