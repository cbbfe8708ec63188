#pragma once

#include <limits>

#include "lesson.hpp"

namespace rbar::route {

constexpr int evaluation_batch = 64;

/// The loss and the accuracy on at most `most` of these examples.
Score score_on(const Lesson& lesson, const Examples& examples, int most = std::numeric_limits<int>::max());
/// On the test data, and on the held-out data if there are any.
Score score(const Lesson& lesson);
Usage usage(const Lesson& lesson);
RoutingMap routing_map(const Lesson& lesson);

/// Runs the network as in use, a few examples at a time, and shows `look` each pass with its outputs.
void evaluate(const Lesson& lesson, const Examples& examples, std::span<const int> chosen,
              const std::function<void(const Pass&, Var outputs)>& look);

}  // namespace rbar::route
