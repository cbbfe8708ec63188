#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <map>

#include "rbar/base/files.hpp"
#include "support/programs.hpp"

namespace rbar::test {

/// A folder of its own, in which bash runs lines with rbar and rbar-verify on the PATH.
class Shell {
public:
    Shell() { make_folder(folder_); }

    Run operator()(const std::string& line) const {
        return run({"env", "--default-signal", "LC_ALL=C", "bash", "-c", "PATH=$0:$PATH; " + line, RBAR_BIN_DIR}, "",
                   folder_);
    }

    void must(const std::string& line) const {
        const Run result = (*this)(line);
        REQUIRE_MESSAGE(result.code == 0, line, ": ", result.err);
    }

    std::string path(const std::string& name) const { return folder_ + "/" + name; }

    /// The content of every file under a folder.
    std::map<std::string, std::string> files(const std::string& name) const {
        std::map<std::string, std::string> all;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path(name))) {
            if (entry.is_regular_file()) all[entry.path().lexically_relative(path(name))] = read(entry.path());
        }
        return all;
    }

private:
    std::string folder_ = scratch_path("shell");
};

}  // namespace rbar::test
