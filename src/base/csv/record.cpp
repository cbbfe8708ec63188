#include "base/csv/record.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "rbar/base/text.hpp"

namespace rbar::csv {

namespace {

/// Old programs end a file with Ctrl-Z.
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }
bool is_break(char c) { return c == '\n' || c == '\r'; }

constexpr std::string_view byte_order_mark = "\uFEFF";

/// Text from a web page may also have no-break and zero-width spaces around it.
std::string_view trimmed(std::string_view text) {
    constexpr std::array<std::string_view, 3> invisible{"\u00A0", "\u200B", byte_order_mark};
    for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
        while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
        while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
        if (text.empty() || ((text.front() | text.back()) & 0x80) == 0) break;
        for (const std::string_view space : invisible) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

struct Scanner {
    std::string_view text;
    char delimiter;
    std::size_t at = 0;

    bool at_line_end() const { return at == text.size() || is_break(text[at]); }
    bool at_cell_end() const {
        return at_line_end() || text[at] == delimiter || (delimiter == ' ' && text[at] == '\t');
    }

    void skip_blanks() {
        while (at < text.size() && is_blank(text[at]) && (delimiter == ' ' || text[at] != delimiter)) ++at;
    }

    std::string_view rest_of_cell() {
        const std::size_t start = at;
        while (!at_cell_end()) ++at;
        return trimmed(text.substr(start, at - start));
    }

    Cell quoted_cell(Record& record) {
        const std::size_t open = at;
        std::size_t close = text.find('"', open + 1);
        while (close != text.npos && text.substr(close).starts_with("\"\"")) close = text.find('"', close + 2);
        at = close == text.npos ? text.size() : close + 1;
        const std::string_view inside = text.substr(open + 1, close - open - 1);
        const std::size_t breaks = std::max(std::ranges::count(inside, '\n'), std::ranges::count(inside, '\r'));
        record.lines += breaks;
        record.broken |= close == text.npos;
        if (rest_of_cell().empty()) return {trimmed(inside), true};
        // Two stray quotes on different lines would swallow the rows between them.
        record.broken |= breaks > 0;
        return {text.substr(open, at - open)};
    }
};

}  // namespace

std::string Cell::unescaped() const {
    return quoted ? replace_all(std::string(text), "\"\"", "\"") : std::string(text);
}

std::size_t Record::filled() const {
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].text.empty()) --count;
    return count;
}

bool split_record(std::string_view text, bool ends_file, char delimiter, Record& record) {
    record.cells.clear();
    record.lines = 1;
    record.broken = false;
    // Files that were joined each start with a mark.
    Scanner scan{text, delimiter, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
    for (;; ++scan.at) {
        scan.skip_blanks();
        if (delimiter == ' ' && scan.at_line_end()) break;
        const bool quote = scan.at < text.size() && text[scan.at] == '"';
        record.cells.push_back(quote ? scan.quoted_cell(record) : Cell{scan.rest_of_cell()});
        if (scan.at_line_end()) break;
    }
    // The last byte may be the first half of CR LF.
    if (text.empty() || (!ends_file && scan.at + 1 >= text.size())) return false;
    record.bytes = std::min(text.size(), scan.at + (text.substr(scan.at).starts_with("\r\n") ? 2 : 1));
    return true;
}

}  // namespace rbar::csv
