#include "gates.hpp"

namespace rbar::route {

namespace {

/// The dense gate: every module answers, weighted by a softmax of linear scores.
class Softmax : public Router {
    void add_modules(const LayerShape& shape, int count, Weights& weights, Random& random) override {
        gates_.add(shape, count, weights, random);
    }

    Routing route(Pass& /*pass*/, const LayerState& state) override {
        return dense_routing(softmax(gates_.scores(state)), state.parts);
    }

    Gates gates_;
};

}  // namespace

std::unique_ptr<Router> softmax_router(const RouterSettings& /*settings*/) { return std::make_unique<Softmax>(); }

}  // namespace rbar::route
