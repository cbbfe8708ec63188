#include "base/encoding.hpp"

#include <array>

#include "rbar/base/files.hpp"

namespace rbar {

namespace {

void append_utf8(std::string& text, unsigned code) {
    const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<unsigned, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(lead[trailing] | code >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// The length of the character of several bytes that starts the text, or 0 if there is none.
std::size_t sequence_length(std::string_view bytes) {
    const unsigned char lead = bytes[0];
    const std::size_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length == 0 || length > bytes.size()) return 0;
    unsigned code = lead & (0x7F >> length);
    for (const unsigned char byte : bytes.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr std::array<unsigned, 3> least{0x80, 0x800, 0x10000};
    return code >= least[length - 2] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

/// Windows-1252 differs from Unicode in these 32 places only.
unsigned from_windows(unsigned char byte) {
    constexpr std::u16string_view from_0x80 =
        u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
        u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
    return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

}  // namespace

bool append_as_utf8(std::string& text, std::string_view bytes) {
    unsigned char all_bits = 0;
    for (const unsigned char byte : bytes) all_bits |= byte;
    std::size_t copied = 0;
    for (std::size_t at = 0; all_bits >= 0x80 && at < bytes.size();) {
        const std::size_t length = (bytes[at] & 0x80) == 0 ? 1 : sequence_length(bytes.substr(at));
        at += length;
        if (length > 0) continue;
        text += bytes.substr(copied, at - copied);
        append_utf8(text, from_windows(bytes[at]));
        copied = ++at;
    }
    text += bytes.substr(copied);
    return copied > 0;
}

std::string decode_text(std::string bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
    const auto unit = [&](std::size_t at) -> unsigned {
        const unsigned char first = bytes[at], second = bytes[at + 1];
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        unsigned code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size()) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, code);
    }
    return text;
}

}  // namespace rbar
