// The option --time-limit of rbar-verify. FLINT cannot be interrupted, so the limit ends the process.
#pragma once

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace checker {

inline void end_at_time_limit(int) {
    constexpr std::string_view message =
        "rbar-verify: the time limit was reached; a file with no verdict above is neither accepted nor rejected\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
    std::_Exit(3);
}

/// Takes the option out of the arguments, and starts the clock. Returns false if its value is not a number above 0.
inline bool start_time_limit(std::vector<std::string>& arguments) {
    const auto option = std::ranges::find(arguments, "--time-limit");
    if (option == arguments.end()) return true;
    if (option + 1 == arguments.end()) return false;
    char* end = nullptr;
    const double seconds = std::strtod(option[1].c_str(), &end);
    if (*end != '\0' || !(seconds > 0)) return false;
    arguments.erase(option, option + 2);

    constexpr long million = 1'000'000;
    const long microseconds = std::lround(std::ceil(std::min(seconds, 1e8) * million));
    const itimerval timer{{0, 0}, {microseconds / million, microseconds % million}};
    std::signal(SIGALRM, end_at_time_limit);
    return setitimer(ITIMER_REAL, &timer, nullptr) == 0;
}

}  // namespace checker
