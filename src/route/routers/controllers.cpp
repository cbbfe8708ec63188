#include "controllers.hpp"

namespace rbar::route {

void Controllers::add_modules(const LayerShape& shape, int count, Weights& weights, Random& random) {
    for (Gates& gates : gates_) gates.add(shape, count, weights, random);
}

Routing Controllers::route(Pass& pass, const LayerState& state) {
    Var weights = pass.tape.constant(Matrix::Zero(state.inputs.rows(), std::ssize(state.answers)));
    std::vector<Var> probabilities, logs_of_chosen;
    for (int k = 0; k < std::ssize(gates_); ++k) {
        const Var logs = log_softmax(gates_[k].scores(state));
        const Var choice =
            pass.random != nullptr ? choose(pass, state, k, logs) : pass.tape.constant(largest(logs.value(), 1));
        weights = weights + choice;
        probabilities.push_back(exp(logs));
        logs_of_chosen.push_back(row_dots(logs, choice));
    }
    const Var log_choice = state.parts * pool(row_sums(side_by_side(logs_of_chosen)), state.parts);
    return {weights, probabilities, weights.value() / static_cast<double>(gates_.size()), log_choice};
}

Var Controllers::choose(Pass& pass, const LayerState& /*state*/, int /*controller*/, Var log_probabilities) {
    const Matrix& logs = log_probabilities.value();
    return pass.tape.constant(largest(logs + gumbel_noise(logs.rows(), logs.cols(), *pass.random), 1));
}

Var Controllers::log_choices(const Pass& pass) {
    std::vector<Var> layers;
    for (const Routing& routing : pass.routings) layers.push_back(*routing.log_choice);
    return row_sums(side_by_side(layers));
}

}  // namespace rbar::route
