#pragma once

#include <doctest/doctest.h>

#include "rbar/base/error.hpp"
#include "rbar/route/task.hpp"
#include "support/programs.hpp"

namespace rbar::test {

inline TaskData drawn(const Task& task, int seed = 1) {
    Random random(seed);
    return task.draw(random);
}

/// Checks that the action throws an InputError whose message has all these parts.
inline void check_refused(const std::function<void()>& action, const Names& parts) {
    std::string message;
    try {
        action();
    } catch (const InputError& error) {
        message = error.what();
    }
    for (const std::string& part : parts) CHECK_MESSAGE(has(message, part), "no '", part, "' in: ", message);
}

}  // namespace rbar::test
