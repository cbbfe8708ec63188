#include "rbar/base/document.hpp"

#include <fmt/core.h>

#include "rbar/base/error.hpp"

namespace rbar {

namespace {

/// Programs that hold every number as a double write 2 as 2.0.
std::string without_zero_fraction(const std::string& digits) {
    const std::size_t last = digits.find_last_not_of('0');
    return last != std::string::npos && digits[last] == '.' ? digits.substr(0, last) : digits;
}

}  // namespace

void Entry::fail(const std::string& cause) const { throw InputError(label() + ": " + cause); }

std::string Entry::label() const { return key.empty() ? place : place + ": " + printable(key); }

const std::vector<Entry>& Entry::members() const {
    if (kind != Kind::table) fail("expected a table");
    return children;
}

const Entry* Entry::find(std::string_view name) const {
    for (const Entry& member : members()) {
        if (member.key == name) return &member;
    }
    return nullptr;
}

const Entry& Entry::at(std::string_view name) const {
    const Entry* member = find(name);
    if (member == nullptr) fail(fmt::format("the key '{}' is missing", name));
    return *member;
}

void Entry::allow_only(const Names& keys) const {
    for (const Entry& member : members()) {
        if (contains(keys, member.key)) continue;
        const std::string hint = suggestion(member.key, keys);
        throw InputError(fmt::format("{}: unknown key '{}'{}", member.place, printable(member.key),
                                     hint.empty() ? "; known keys: " + join(keys) : hint));
    }
}

const std::string& Entry::text() const {
    if (kind != Kind::text && kind != Kind::number) fail("expected a string or a number");
    return value;
}

std::string Entry::text_at(std::string_view name, const std::string& otherwise) const {
    const Entry* member = find(name);
    return member != nullptr ? member->text() : otherwise;
}

int Entry::integer(int least, int most) const {
    const std::string digits = without_zero_fraction(text());
    if (digits.empty() || digits.find_first_not_of("-0123456789") != std::string::npos) {
        fail(fmt::format("expected a whole number, found '{}'", printable(text())));
    }
    return parse_range(digits, label(), least, most).front();
}

bool Entry::boolean() const {
    if (kind != Kind::boolean) fail("expected true or false");
    return value == "true";
}

std::vector<Entry> Entry::items() const { return kind == Kind::list ? children : std::vector<Entry>{*this}; }

std::vector<Entry> Entry::items_at(std::string_view name) const {
    const Entry* member = find(name);
    return member != nullptr ? member->items() : std::vector<Entry>{};
}

Entry as_document(Entry root, const Source& source) {
    root.place = source.origin;
    if (const Entry* version = root.find("version");
        version != nullptr && without_zero_fraction(version->text()) != "1") {
        version->fail(fmt::format("this release reads version 1, not {}", printable(version->text())));
    }
    return root;
}

Entry parse_document(const Source& source) {
    const std::size_t first = source.text.find_first_not_of(" \t\r\n");
    const bool brace = first != std::string::npos && source.text[first] == '{';
    return brace || source.origin.ends_with(".json") ? parse_json(source) : parse_toml(source);
}

}  // namespace rbar
