#pragma once

#include "derive/expansion.hpp"

namespace rbar {

/// How fast each parameter moves. Those that are omitted stay.
using Direction = std::map<int, Rational>;

/// The directions v in which the second derivative of u is a combination of u and its first derivatives.
std::set<Direction> interacting_directions(Expansion& expansion, const std::set<int>& free);

}  // namespace rbar
