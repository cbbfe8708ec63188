#pragma once

#include "csv_options.hpp"
#include "rbar/route/route.hpp"

namespace rbar::cli {

/// What `route` trains on.
class TaskArguments {
public:
    void declare(Parser& parser);
    /// Sets the tasks and how many modules growth adds, and writes the tasks' notes to standard error. Throws
    /// InputError, also for an option that cannot apply to the task.
    void read(Comparison& comparison) const;

private:
    Task::Kind kind() const;
    void check_options(Task::Kind kind, const std::string& second) const;
    Task table() const;

    std::string task_, then_, data_, groups_;
    CsvArguments csv_;
    int clusters_ = 0, dimensions_ = 0, added_ = 0;
    bool classify_ = false, regress_ = false;
};

}  // namespace rbar::cli
