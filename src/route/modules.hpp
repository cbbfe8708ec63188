#pragma once

#include <memory>
#include <string>

#include "weights.hpp"

namespace rbar::route {

/// The modules of one layer.
class Modules {
public:
    virtual ~Modules() = default;
    virtual void add_one(Weights& weights, Random& random) = 0;
    /// Every module's answer to every input.
    virtual std::vector<Var> answers(Var inputs) const = 0;
};

/// It starts with none. `kind` is one of module_kinds(), and `hidden` is the width inside an MLP.
std::unique_ptr<Modules> make_modules(const std::string& kind, int inputs, int hidden, int outputs, Weights& weights,
                                      Random& random);

}  // namespace rbar::route
