#pragma once

#include <map>

#include "base/csv/record.hpp"
#include "rbar/base/csv.hpp"

namespace rbar::csv {

/// Numbers the categories of one column as its rows come.
class CategoryColumn {
public:
    CategoryColumn(std::size_t column, bool of_words) : column_(column), of_words_(of_words) {}

    bool has_value(const Record& record) const;
    void add(const Record& record);
    CsvCategories take() { return std::move(found_); }

private:
    std::size_t column_;
    bool of_words_;
    std::map<std::string, int, std::less<>> by_text_;
    std::map<double, int> by_value_;
    CsvCategories found_;
};

}  // namespace rbar::csv
