#pragma once

#include <vector>

#include "rbar/base/error.hpp"
#include "rbar/base/files.hpp"

namespace rbar {

/// A file or folder could not be written. The message names it and the cause.
class WriteError : public InputError {
public:
    WriteError(const std::string& path, int error_number);
    int number;  ///< The value of errno.
};

/// Creates and removes a small file in a folder, to find out before long work whether it can. Throws WriteError.
void check_folder_writable(const std::string& path);

/// Files that belong together. Each is written under a temporary name, and none replaces an earlier file until
/// `publish`. Drafts that were not published are removed. A device or a pipe cannot be replaced, and is written at
/// once.
class Drafts {
public:
    Drafts() = default;
    ~Drafts();
    Drafts(const Drafts&) = delete;
    Drafts& operator=(const Drafts&) = delete;

    /// Both return where the content can be read for now. They throw WriteError, after which nothing may be published.
    std::string add(const std::string& path, std::string_view content);
    std::string add_in_pieces(const std::string& path, const std::function<void(const TextSink&)>& produce);

    void publish();

private:
    struct Entry {
        std::string path, target, draft;
    };
    std::vector<Entry> entries_;
};

}  // namespace rbar
