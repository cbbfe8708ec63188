#include "base/unfinished.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "rbar/base/abandon.hpp"

namespace rbar {

Unfinished& unfinished() {
    // It is never destroyed, because a signal may come while the program exits.
    static auto* const record = new Unfinished;
    return *record;
}

void abandon_unfinished_work() {
    Unfinished& record = unfinished();
    record.mutex.lock();
    for (const std::string& file : record.files) ::unlink(file.c_str());
    for (const pid_t group : record.process_groups) {
        if (::kill(-group, SIGKILL) == 0) ::waitpid(group, nullptr, 0);
    }
}

}  // namespace rbar
