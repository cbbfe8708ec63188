#include "modules.hpp"

#include "rbar/route/route.hpp"

namespace rbar {

Names module_kinds() { return {"linear", "mlp", "coded"}; }

}  // namespace rbar

namespace rbar::route {

namespace {

/// Each has its own linear maps, with a ReLU between one and the next.
class Separate : public Modules {
public:
    explicit Separate(std::vector<int> widths) : widths_(std::move(widths)) {}

    void add_one(Weights& weights, Random& random) override {
        std::vector<Linear>& maps = modules_.emplace_back();
        for (std::size_t i = 1; i < widths_.size(); ++i)
            maps.push_back(weights.linear(widths_[i - 1], widths_[i], random));
    }

    std::vector<Var> answers(Var inputs) const override {
        std::vector<Var> all;
        for (const std::vector<Linear>& maps : modules_) {
            all.push_back(maps[0](inputs));
            for (std::size_t i = 1; i < maps.size(); ++i) all.back() = maps[i](relu(all.back()));
        }
        return all;
    }

private:
    std::vector<int> widths_;
    std::vector<std::vector<Linear>> modules_;
};

/// They share all weights, and differ only by a code e: the answer to u is W·(u ∘ LayerNorm(Wc·e)) + bias.
class Coded : public Modules {
public:
    Coded(int inputs, int outputs, Weights& weights, Random& random)
        : shared_(weights.linear(inputs, outputs, random)),
          decoder_(weights.add(normal_matrix(inputs, inputs, random) / std::sqrt(inputs))) {}

    void add_one(Weights& weights, Random& random) override {
        codes_.push_back(&weights.add(normal_matrix(1, decoder_.value.rows(), random)));
    }

    std::vector<Var> answers(Var inputs) const override {
        Tape& tape = inputs.tape();
        const Var decoder = tape.leaf(decoder_);
        std::vector<Var> all;
        for (Parameter* code : codes_) all.push_back(shared_(inputs * layer_norm(product(tape.leaf(*code), decoder))));
        return all;
    }

private:
    Linear shared_;
    Parameter& decoder_;
    std::vector<Parameter*> codes_;
};

}  // namespace

std::unique_ptr<Modules> make_modules(const std::string& kind, int inputs, int hidden, int outputs, Weights& weights,
                                      Random& random) {
    if (kind == "coded") return std::make_unique<Coded>(inputs, outputs, weights, random);
    return std::make_unique<Separate>(kind == "mlp" ? std::vector{inputs, hidden, outputs}
                                                    : std::vector{inputs, outputs});
}

}  // namespace rbar::route
