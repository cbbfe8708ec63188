#pragma once

#include <span>

#include "rbar/route/route.hpp"
#include "weights.hpp"

namespace rbar::route {

/// A router's decision in one layer. Each matrix has a row for each input and a column for each module.
struct Routing {
    Var weights;                     ///< What the modules' answers are multiplied by.
    std::vector<Var> probabilities;  ///< One for each controller. The entropies and the importance loss read them.
    Matrix shares;                   ///< Of the load. Each row sums to 1.
    std::optional<Var> log_choice;   ///< If modules were drawn: the log-probability of each example's draw.
};

/// One batch's way through a network.
struct Pass {
    Pass(std::span<const int> batch, Random* noise, bool differentiate)
        : examples(batch), random(noise), tape(differentiate) {}

    std::span<const int> examples;
    Random* random;  ///< Null outside training, when routers take their best choice.
    Tape tape;
    std::vector<Routing> routings;  ///< Of the layers so far.
};

struct LayerShape {
    int layer, parts, inputs, outputs;
};

struct LayerState {
    int layer, parts;
    Var inputs;
    const std::vector<Var>& answers;
};

/// What a router may use before a gradient step.
struct Step {
    int number;
    int training_examples;
    std::span<const int> batch;
    Random& random;
    /// Runs the network, and gives each example's negative log-likelihood.
    std::function<Var(Pass&)> losses;
};

/// Decides, in every layer of a network, how much of each module's answer goes on.
class Router {
public:
    virtual ~Router() = default;

    /// Called for each layer in order when the network is built, and again when it grows.
    virtual void add_modules(const LayerShape& shape, int count, Weights& weights, Random& random) = 0;
    virtual Routing route(Pass& pass, const LayerState& state) = 0;

    virtual void prepare(const Step& /*step*/) {}
    /// The number whose gradient trains the network, before the importance loss.
    virtual Var objective(const Pass& /*pass*/, Var losses) { return mean(losses); }
    virtual std::vector<std::pair<std::string, double>> learned() const { return {}; }
};

using MakeRouter = std::unique_ptr<Router>(const RouterSettings&);
MakeRouter softmax_router, average_router, viterbi_router, reinforce_router, noisy_top_k_router, gumbel_router,
    agreement_router, norga_router;

/// Uses the probabilities themselves as weights. Over several parts, each module takes their weighted mean.
Routing dense_routing(Var probabilities, int parts);

/// The variance over the squared mean of the modules' total probabilities, summed over the layers.
Var importance_loss(const Pass& pass);

}  // namespace rbar::route
