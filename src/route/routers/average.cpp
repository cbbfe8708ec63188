#include "route/router.hpp"

namespace rbar::route {

namespace {

/// No routing at all: every module has the same weight.
class Average : public Router {
    void add_modules(const LayerShape& /*shape*/, int /*count*/, Weights& /*weights*/, Random& /*random*/) override {}

    Routing route(Pass& pass, const LayerState& state) override {
        const Var scores = pass.tape.constant(Matrix::Zero(state.inputs.rows(), std::ssize(state.answers)));
        return dense_routing(softmax(scores), state.parts);
    }
};

}  // namespace

std::unique_ptr<Router> average_router(const RouterSettings& /*settings*/) { return std::make_unique<Average>(); }

}  // namespace rbar::route
