#pragma once

#include <cstdlib>
#include <string>

#include "support/programs.hpp"

namespace rbar::test {

inline std::string variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread sets a variable.
    return value == nullptr ? "" : value;
}

/// The interpreter that has SymPy and NumPy: the active conda environment's if that does, and else Debian's.
inline const std::string& python() {
    static const std::string found = [] {
        const std::string prefix = variable("CONDA_PREFIX");
        const std::string own = prefix + "/bin/python3";
        const bool serves = !prefix.empty() && run({"env", own, "-c", "import numpy, sympy"}).code == 0;
        return serves ? own : "/usr/bin/python3";
    }();
    return found;
}

/// Whether ./run found no such tool ("coq" or "latex") beside a conda environment. It says so.
inline bool is_left_out(const std::string& tool) { return has(variable("RBAR_TESTS_WITHOUT"), tool); }

}  // namespace rbar::test
