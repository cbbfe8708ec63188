#include "route/router.hpp"

namespace rbar::route {

namespace {

/// Routing by agreement. An input moves towards the modules whose state s_j points its own way:
///
///     repeat T times:  b_ij += cos(Wa·u_i + bias, s_j);  c_ij = softmax over j of b_ij;
///                      s_j = the c-weighted mean over i of the answers u_ij
class Agreement : public Router {
public:
    explicit Agreement(int iterations) : iterations_(iterations) {}

private:
    /// It has no weights for a module, so a new module needs none.
    void add_modules(const LayerShape& shape, int /*count*/, Weights& weights, Random& random) override {
        if (std::ssize(keys_) > shape.layer) return;
        keys_.push_back(weights.linear(shape.inputs, std::max(shape.outputs, 2), random));
    }

    Routing route(Pass& pass, const LayerState& state) override {
        const Var keys = unit_rows(keys_[state.layer](state.inputs));
        Var agreement = pass.tape.constant(Matrix::Zero(keys.rows(), std::ssize(state.answers)));
        Routing routing = dense_routing(softmax(agreement), state.parts);
        for (int t = 0; t < iterations_; ++t) {
            std::vector<Var> cosines;
            for (int j = 0; j < std::ssize(state.answers); ++j) {
                Var mean_answer = state.answers[j];
                if (state.parts > 1) mean_answer = weighted_pool(mean_answer, column(routing.weights, j), state.parts);
                cosines.push_back(row_dots(keys, direction(mean_answer)));
            }
            agreement = agreement + side_by_side(cosines);
            routing = dense_routing(softmax(agreement), state.parts);
        }
        return routing;
    }

    /// A single number s has only a sign for its direction, which gives no gradient. It is read as the vector (s, 1).
    static Var direction(Var state) {
        if (state.cols() > 1) return unit_rows(state);
        return unit_rows(side_by_side({state, state.tape().constant(Matrix::Ones(state.rows(), 1))}));
    }

    int iterations_;
    std::vector<Linear> keys_;
};

}  // namespace

std::unique_ptr<Router> agreement_router(const RouterSettings& settings) {
    return std::make_unique<Agreement>(*settings.iterations);
}

}  // namespace rbar::route
