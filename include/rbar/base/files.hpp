#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace rbar {

/// The bytes of a file. Throws InputError if it cannot be read or has more than `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// Text as editors save it, turned into UTF-8: a byte order mark is dropped, and UTF-16 is converted.
std::string decode_text(std::string bytes);

/// Writes the whole file or throws InputError, leaving any earlier file of that name as it was.
void write_file(const std::string& path, std::string_view content);

using TextSink = std::function<void(std::string_view)>;
/// The same, for content that is too large to hold: `produce` hands it to a sink in pieces.
void write_file_in_pieces(const std::string& path, const std::function<void(const TextSink&)>& produce);

/// Throws the InputError that writing this file would most likely meet. Call it before long work.
void check_writable(const std::string& path);

/// Creates a folder with its parents, unless it exists. Throws InputError.
void make_folder(const std::string& path);

}  // namespace rbar
