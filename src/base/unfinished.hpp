#pragma once

#include <sys/types.h>

#include <mutex>
#include <set>
#include <string>

namespace rbar {

/// What `abandon_unfinished_work` must clear away. Hold the mutex from making or ending a thing to recording that.
struct Unfinished {
    std::mutex mutex;
    std::set<std::string> files;
    std::set<pid_t> process_groups;
};

Unfinished& unfinished();

}  // namespace rbar
