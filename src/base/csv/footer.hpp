#pragma once

#include <span>

#include "base/csv/record.hpp"

namespace rbar::csv {

/// Watches the rows for a spreadsheet's totals and means, which look like data but for their label or their values.
class Footer {
public:
    /// A cell of the `categories` is no label: a category may well be called "average".
    Footer(std::size_t columns, std::vector<std::size_t> categories)
        : categories_(std::move(categories)), sums_(columns), largest_(columns) {}

    /// The record must have a cell that is not empty. A missing value is 0.
    void add(const Record& record, std::size_t line, std::span<const double> values);
    /// Throws InputError if such a row stands at the foot.
    void check(const std::string& origin) const;

private:
    struct Place {
        std::size_t row = 0, line = 0;
    };

    bool is_labelled(const Record& record) const;
    bool is_sum(std::span<const double> values) const;

    std::vector<std::size_t> categories_;
    std::vector<double> sums_, largest_;
    std::size_t rows_ = 0, labelled_rows_ = 0;
    Place first_labelled_, last_sum_;
};

}  // namespace rbar::csv
