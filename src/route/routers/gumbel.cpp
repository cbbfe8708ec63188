#include "controllers.hpp"

namespace rbar::route {

namespace {

/// Straight-through Gumbel-softmax: the value is a hard draw, and the gradient is that of its softened form.
class Gumbel : public Controllers {
public:
    Gumbel(int controllers, double temperature) : Controllers(controllers), temperature_(temperature) {}

private:
    Var choose(Pass& pass, const LayerState& /*state*/, int /*controller*/, Var logs) override {
        const Var noisy = logs + pass.tape.constant(gumbel_noise(logs.rows(), logs.cols(), *pass.random));
        const Var soft = softmax(1 / temperature_ * noisy);
        return soft + pass.tape.constant(largest(noisy.value(), 1) - soft.value());
    }

    double temperature_;
};

}  // namespace

std::unique_ptr<Router> gumbel_router(const RouterSettings& settings) {
    return std::make_unique<Gumbel>(*settings.chosen, *settings.temperature);
}

}  // namespace rbar::route
