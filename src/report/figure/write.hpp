#pragma once

#include "rbar/base/drafts.hpp"
#include "rbar/report/figure.hpp"

namespace rbar {

/// Adds the three files of `write_figure` to the drafts, and returns the drawing.
std::string draft_figure(const Figure& figure, const std::string& path, Drafts& drafts);

}  // namespace rbar
