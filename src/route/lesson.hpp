#pragma once

#include "network.hpp"

namespace rbar::route {

/// A network at one task.
struct Lesson {
    Network& network;
    const Task& task;
    const TaskData& data;
    Network::Head head;

    int size(const Examples& examples) const { return static_cast<int>(examples.members.size()) / task.parts; }
    /// A row for each part of each of these examples.
    Matrix inputs(const Examples& examples, std::span<const int> chosen) const;
    Var outputs(Pass& pass, const Examples& examples) const;
    /// For each example, the cross-entropy or the mean squared error.
    Var errors(const Pass& pass, const Examples& examples, Var outputs) const;
    /// For each training example, the negative log-likelihood up to a constant.
    Var losses(Pass& pass) const;
};

/// The numbers of at most `most` examples: a random choice, but the same in every call.
std::vector<int> some_of(int examples, int most);

}  // namespace rbar::route
