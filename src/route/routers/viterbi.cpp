#include <map>

#include "controllers.hpp"
#include "rbar/base/deadline.hpp"

namespace rbar::route {

namespace {

/// Generalised Viterbi EM. Every training example keeps a choice of modules. The E step improves those of one batch,
/// and the gradient steps between are the M step: they raise log p(y | x, choice)·p(choice | x) at the stored choices.
class Viterbi : public Controllers {
public:
    Viterbi(int controllers, int draws) : Controllers(controllers), draws_(draws) {}

private:
    static constexpr int steps_in_m_step = 10;
    static constexpr std::int8_t none = -1;
    /// For each layer, controller and part, the module of each training example.
    using Choices = std::map<std::array<int, 3>, std::vector<std::int8_t>>;

    void prepare(const Step& step) override {
        if (step.number == 0) {
            stored_.clear();
            examples_ = step.training_examples;
        }
        if (step.number % steps_in_m_step == 0) e_step(step);
    }

    void e_step(const Step& step) {
        Matrix best = costs(step);
        drawing_ = true;
        for (int draw = 0; draw < draws_; ++draw) {
            check_deadline();
            const Matrix cost = costs(step);
            for (Eigen::Index i = 0; i < best.rows(); ++i) {
                if (!(cost(i, 0) < best(i, 0))) continue;
                best(i, 0) = cost(i, 0);
                for (const auto& [slot, modules] : drawn_) stored_[slot][step.batch[i]] = modules[i];
            }
        }
        drawing_ = false;
    }

    static Var joint_losses(const Pass& pass, Var losses) { return losses - log_choices(pass); }

    static Matrix costs(const Step& step) {
        Pass pass(step.batch, &step.random, false);
        return joint_losses(pass, step.losses(pass)).value();
    }

    Var objective(const Pass& pass, Var losses) override { return mean(joint_losses(pass, losses)); }

    Var choose(Pass& pass, const LayerState& state, int controller, Var logs) override {
        Matrix choice = Controllers::choose(pass, state, controller, logs).value();
        const auto size = std::ssize(pass.examples);
        for (int part = 0; part < state.parts; ++part) {
            std::vector<std::int8_t>& modules = (drawing_ ? drawn_ : stored_)[{state.layer, controller, part}];
            modules.resize(drawing_ ? size : examples_, none);
            for (Eigen::Index i = 0; i < size; ++i) {
                auto row = choice.row(part * size + i);
                std::int8_t& module = modules[drawing_ ? i : pass.examples[i]];
                // An example's first choice is a draw, made when it is first needed.
                if (drawing_ || module == none) row.maxCoeff(&module);
                row.setZero()(module) = 1;
            }
        }
        return pass.tape.constant(std::move(choice));
    }

    int draws_, examples_ = 0;
    bool drawing_ = false;
    Choices stored_;
    Choices drawn_;  ///< The last draw, by place in the batch.
};

}  // namespace

std::unique_ptr<Router> viterbi_router(const RouterSettings& settings) {
    return std::make_unique<Viterbi>(*settings.chosen, *settings.draws);
}

}  // namespace rbar::route
