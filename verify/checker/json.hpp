// A read-only view of a JSON document, whose errors say where they are.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "rejection.hpp"

namespace checker {

class Json {
public:
    /// Throws NotACertificate for bad syntax, a repeated key, or a document past the limits.
    static Json parse(std::string_view text);

    bool is_string() const;
    bool is_list() const;
    bool is_table() const;
    bool has(const std::string& key) const;

    /// A missing key gives a value that reads as an empty list or table, and as an error otherwise.
    Json operator[](const std::string& key) const;
    const std::string& string() const;
    long integer(long least, long most) const;
    std::string dump() const;  ///< Equal values give equal text. The value must not be missing.
    size_t size() const;       ///< Of a list.
    Json item(size_t index) const;
    std::vector<Json> list() const;
    std::vector<std::pair<std::string, Json>> table() const;
    void allow_only(std::initializer_list<std::string_view> keys) const;

    /// This value as a position in a list of the given size.
    size_t index(size_t count) const;

    [[noreturn]] void fail(const std::string& cause) const;

    /// Runs the action, and blames this value for a rejection that has no place yet.
    template <class Action>
    auto blame(const Action& action, const std::string& prefix = "") const {
        try {
            return action();
        } catch (const LocatedRejection&) {
            throw;
        } catch (const Rejection& rejection) {
            fail(prefix + rejection.what());
        }
    }

private:
    struct Path {
        std::shared_ptr<const Path> parent;
        std::string step;
    };
    Json child(const nlohmann::json* value, std::string step) const;
    [[noreturn]] void expected(const std::string& what) const;

    std::shared_ptr<const nlohmann::json> value_;  ///< Shares ownership of the document. Null if missing.
    std::shared_ptr<const Path> path_;
};

}  // namespace checker
