#include "controllers.hpp"

namespace rbar::route {

namespace {

/// The score-function gradient: a draw becomes likelier if its loss was below a moving mean of the losses.
class Reinforce : public Controllers {
public:
    using Controllers::Controllers;

private:
    void prepare(const Step& step) override {
        if (step.number == 0) baseline_.reset();
    }

    Var objective(const Pass& pass, Var losses) override {
        constexpr double memory = 0.9;
        const double now = losses.value().mean(), baseline = baseline_.value_or(now);
        baseline_ = memory * baseline + (1 - memory) * now;
        return mean(losses + log_choices(pass) * losses.tape().constant(losses.value().array() - baseline));
    }

    std::optional<double> baseline_;
};

}  // namespace

std::unique_ptr<Router> reinforce_router(const RouterSettings& settings) {
    return std::make_unique<Reinforce>(*settings.chosen);
}

}  // namespace rbar::route
