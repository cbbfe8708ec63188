#include "gates.hpp"

namespace rbar::route {

void Gates::add(const LayerShape& shape, int count, Weights& weights, Random& random) {
    // A gate starts nearly even, so that it shuns no module before the modules have learned anything.
    constexpr double first_scale = 0.1;
    if (std::ssize(layers_) == shape.layer) layers_.emplace_back();
    layers_[shape.layer].push_back(weights.linear(shape.inputs, count, random, first_scale));
}

std::vector<Var> Gates::blocks(const LayerState& state) const {
    std::vector<Var> scores;
    for (const Linear& block : layers_[state.layer]) scores.push_back(block(state.inputs));
    return scores;
}

Matrix largest(const Matrix& scores, int count) {
    Matrix marks = Matrix::Zero(scores.rows(), scores.cols());
    for (Eigen::Index i = 0; i < scores.rows(); ++i) {
        for (int taken = 0; taken < count; ++taken) {
            Eigen::Index best = -1;
            for (Eigen::Index j = 0; j < scores.cols(); ++j) {
                if (marks(i, j) == 0 && (best < 0 || scores(i, j) > scores(i, best))) best = j;
            }
            marks(i, best) = 1;
        }
    }
    return marks;
}

Matrix gumbel_noise(Eigen::Index rows, Eigen::Index columns, Random& random) {
    Matrix noise(rows, columns);
    for (double& entry : noise.reshaped()) entry = -std::log(-std::log(random.uniform()));
    return noise;
}

}  // namespace rbar::route
