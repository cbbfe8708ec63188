#pragma once

#include <string>
#include <string_view>

#include "rbar/base/csv.hpp"

namespace rbar::csv {

/// A moving window on a file or on standard input, as UTF-8.
class Stream {
public:
    explicit Stream(const std::string& path);
    Stream(std::string origin, ByteSource source);

    const std::string& origin() const { return origin_; }
    /// What has been read and not yet consumed. It is valid until extend().
    std::string_view text() const { return std::string_view(buffer_).substr(consumed_); }
    /// Whether text() reaches the end of the file.
    bool ended() const { return ended_; }
    /// Whether what has been read had bytes that are not UTF-8, and were taken as Windows-1252.
    bool assumed_windows() const { return assumed_windows_; }
    void consume(std::size_t bytes) { consumed_ += bytes; }
    void extend();

private:
    void read_block();

    std::string origin_;
    ByteSource source_;
    std::string raw_, utf16_mark_, buffer_;
    std::size_t consumed_ = 0;
    bool ended_ = false, assumed_windows_ = false;
};

}  // namespace rbar::csv
