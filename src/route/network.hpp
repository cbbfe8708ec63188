#pragma once

#include "modules.hpp"
#include "router.hpp"

namespace rbar::route {

/// Layers of modules under one router. With images or coded modules, an encoder comes before them, and each task has
/// its own linear output layer. Otherwise the modules read the data, and the last layer's answer is the prediction.
class Network {
public:
    /// The router has a random stream of its own, so that all routers start from the same modules.
    Network(const Task& task, const RouterSettings& settings, std::unique_ptr<Router> router, std::uint64_t seed);

    static bool has_encoder(const Task& task, const RouterSettings& settings);

    /// The weights that belong to one task.
    struct Head {
        std::optional<Linear> output;
        Parameter* log_deviation = nullptr;  ///< Of a regression's likelihood.
    };
    Head add_head(const Task& task);
    void add_modules(int count);

    /// One row for each example: predictions, or logits. `inputs` has a row for each of their parts.
    Var forward(Pass& pass, Matrix inputs, const Head& head);

    Weights& weights() { return weights_; }
    Router& router() { return *router_; }

private:
    struct Layer {
        LayerShape shape;
        std::unique_ptr<Modules> modules;
    };
    Var apply(const Layer& layer, Pass& pass, Var inputs);

    Weights weights_;
    std::unique_ptr<Router> router_;
    Random random_, router_random_;
    std::vector<Linear> encoder_;
    std::vector<Layer> layers_;
};

}  // namespace rbar::route
