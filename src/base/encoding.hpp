#pragma once

#include <string>
#include <string_view>

namespace rbar {

/// Appends the bytes as UTF-8. A byte that is no part of a UTF-8 character is taken as Windows-1252, in which Excel
/// saves its plain CSV. Returns whether there was such a byte.
bool append_as_utf8(std::string& text, std::string_view bytes);

}  // namespace rbar
