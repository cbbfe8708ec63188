#pragma once

#include "gates.hpp"

namespace rbar::route {

/// In each layer, K softmax controllers each choose one module, and the chosen answers are summed. Outside training
/// each takes its likeliest. The routers that derive from this differ in how they choose and learn in training.
class Controllers : public Router {
public:
    explicit Controllers(int count) : gates_(count) {}

    void add_modules(const LayerShape& shape, int count, Weights& weights, Random& random) override;
    Routing route(Pass& pass, const LayerState& state) override;

protected:
    /// A single 1 in each row. By default it is drawn from the probabilities.
    virtual Var choose(Pass& pass, const LayerState& state, int controller, Var log_probabilities);
    /// For each example, the log-probability of all its choices.
    static Var log_choices(const Pass& pass);

private:
    std::vector<Gates> gates_;
};

}  // namespace rbar::route
