#include "rbar/base/drafts.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <optional>

#include "base/descriptor.hpp"
#include "base/unfinished.hpp"

namespace rbar {

namespace {

namespace fs = std::filesystem;

/// Where a chain of symbolic links ends, since a link must stay a link. No file need exist there.
std::string follow_links(const std::string& path) {
    constexpr int max_links = 40;
    fs::path target = path;
    for (int i = 0; i <= max_links; ++i) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(target, not_a_link);
        if (not_a_link) return target;
        target = target.parent_path() / next;
    }
    throw WriteError(path, ELOOP);
}

/// The permissions of the file to be replaced, if there is one. Renaming would ignore that it is write-protected.
std::optional<mode_t> replaced_mode(const std::string& path) {
    struct stat old {};
    if (::stat(path.c_str(), &old) != 0) {
        if (errno == ENOENT) return std::nullopt;
        throw WriteError(path, errno);
    }
    if (S_ISDIR(old.st_mode)) throw WriteError(path, EISDIR);
    if (::access(path.c_str(), W_OK) != 0) throw WriteError(path, errno);
    return old.st_mode & 0777;
}

/// Machines that share a folder may have the same process id, so a name that is taken is passed over.
Descriptor create_draft(const std::string& path, const fs::path& folder, std::string& draft) {
    static unsigned counter = 0;
    const std::lock_guard lock(unfinished().mutex);
    for (;;) {
        std::string name = folder / fmt::format("rbar-{}-{}.part", ::getpid(), counter++);
        Descriptor file(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file.is_open() && errno == EEXIST) continue;
        if (!file.is_open()) throw WriteError(path, errno);
        draft = std::move(name);
        unfinished().files.insert(draft);
        return file;
    }
}

}  // namespace

WriteError::WriteError(const std::string& path, int error_number)
    : InputError(fmt::format("{}: cannot write: {}", path,
                             error_number == ENOENT ? "there is no such folder" : std::strerror(error_number))),
      number(error_number) {}

void check_folder_writable(const std::string& path) {
    try {
        Drafts().add(path + "/rbar.part", "\n");
    } catch (const WriteError& error) {
        throw WriteError(path, error.number);
    }
}

Drafts::~Drafts() {
    const std::lock_guard lock(unfinished().mutex);
    for (const Entry& entry : entries_) {
        ::unlink(entry.draft.c_str());
        unfinished().files.erase(entry.draft);
    }
}

std::string Drafts::add(const std::string& path, std::string_view content) {
    return add_in_pieces(path, [&](const TextSink& sink) { sink(content); });
}

std::string Drafts::add_in_pieces(const std::string& path, const std::function<void(const TextSink&)>& produce) {
    const auto fill = [&](const Descriptor& file) {
        produce([&](std::string_view piece) {
            if (!file.write(piece)) throw WriteError(path, errno);
        });
    };
    if (std::error_code error; fs::is_other(path, error)) {
        const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (!device.is_open()) throw WriteError(path, errno);
        fill(device);
        return path;
    }
    const std::optional<mode_t> mode = replaced_mode(path);
    Entry& entry = entries_.emplace_back(Entry{path, follow_links(path)});
    Descriptor file = create_draft(path, fs::path(entry.target).parent_path(), entry.draft);
    if (mode) ::fchmod(file.number(), *mode);
    fill(file);
    if (::fsync(file.number()) != 0 || !file.close()) throw WriteError(path, errno);
    return entry.draft;
}

void Drafts::publish() {
    const std::lock_guard lock(unfinished().mutex);
    for (Entry& entry : entries_) {
        if (::rename(entry.draft.c_str(), entry.target.c_str()) != 0) throw WriteError(entry.path, errno);
        unfinished().files.erase(std::exchange(entry.draft, {}));
    }
    entries_.clear();
}

}  // namespace rbar
