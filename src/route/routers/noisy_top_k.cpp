#include "gates.hpp"

namespace rbar::route {

namespace {

/// Keeps the k largest scores, after adding normal noise of a learned size in training.
class NoisyTopK : public Router {
public:
    explicit NoisyTopK(int k) : k_(k) {}

private:
    void add_modules(const LayerShape& shape, int count, Weights& weights, Random& random) override {
        gates_.add(shape, count, weights, random);
        noise_.add(shape, count, weights, random);
    }

    Routing route(Pass& pass, const LayerState& state) override {
        Var scores = gates_.scores(state);
        if (pass.random != nullptr) {
            const Var noise = pass.tape.constant(normal_matrix(scores.rows(), scores.cols(), *pass.random));
            scores = scores + softplus(noise_.scores(state)) * noise;
        }
        const Matrix kept = largest(scores.value(), k_);
        const Var all = softmax(scores);
        // Renormalised, a single weight would be 1 and give the gate no gradient. So it keeps its probability.
        const Var masked = all * pass.tape.constant(kept);
        if (k_ == 1) return {masked, {all}, kept};
        const Var weights = masked * reciprocal(row_sums(masked));
        return {weights, {all}, weights.value()};
    }

    int k_;
    Gates gates_, noise_;
};

}  // namespace

std::unique_ptr<Router> noisy_top_k_router(const RouterSettings& settings) {
    return std::make_unique<NoisyTopK>(*settings.chosen);
}

}  // namespace rbar::route
