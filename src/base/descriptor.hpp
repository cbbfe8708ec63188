#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <utility>

namespace rbar {

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    ~Descriptor() { close(); }

    int number() const { return number_; }
    bool is_open() const { return number_ >= 0; }
    bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

    /// Writes everything, or returns false and leaves the cause in errno.
    bool write(std::string_view content) const {
        while (!content.empty()) {
            const ssize_t count = ::write(number_, content.data(), content.size());
            if (count < 0 && errno != EINTR) return false;
            if (count > 0) content.remove_prefix(count);
        }
        return true;
    }

private:
    int number_;
};

}  // namespace rbar
