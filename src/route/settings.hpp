#pragma once

#include "router.hpp"

namespace rbar::route {

/// The options, with this router's defaults for the task filled in. Throws InputError if they cannot be run.
RouterSettings settings_for(const std::string& router, const Comparison& comparison);

std::unique_ptr<Router> make_router(const RouterSettings& settings);

}  // namespace rbar::route
