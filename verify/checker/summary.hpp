// What several certificates establish together.
#pragma once

#include <string>
#include <vector>

#include "checker.hpp"

namespace checker {

/// For each system, in words: its definition, the bounds on r(m), and what they rest on. Only reports that hold count.
std::string summarise(const std::vector<Report>& reports);

}  // namespace checker
