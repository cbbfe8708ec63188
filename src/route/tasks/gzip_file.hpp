#pragma once

#include <memory>
#include <span>
#include <string>

struct gzFile_s;

namespace rbar::route {

/// The bytes of a file, unpacked if it is gzipped. Every method throws InputError with the file and the cause.
class GzipFile {
public:
    /// The limit is on the unpacked bytes.
    GzipFile(const std::string& path, std::size_t limit);

    const std::string& origin() const { return origin_; }
    /// Fills the buffer, unless the file ends first, and returns the number of bytes. The checksum is tested at the
    /// end.
    std::size_t read(std::span<char> buffer);
    [[noreturn]] void fail(const std::string& cause) const;

private:
    void check_size() const;

    std::string origin_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    std::size_t limit_, unpacked_ = 0;
};

}  // namespace rbar::route
