#pragma once

#include <limits>
#include <optional>
#include <span>

#include "base/csv/record.hpp"

namespace rbar::csv {

/// Watches the rows for a spreadsheet's totals and means, which look like data but for their label or their values.
class Footer {
public:
    /// A cell of the `categories` is no label: a category may well be called "average".
    Footer(std::size_t columns, std::vector<std::size_t> categories)
        : categories_(std::move(categories)), columns_(columns) {}

    /// The record must have a cell that is not empty. A missing value is NaN.
    void add(const Record& record, std::size_t line, std::span<const double> values);
    /// Throws InputError if such a row stands at the foot.
    void check(const std::string& origin) const;
    /// Means without a label are not refused, because the centre point of a design looks the same.
    std::optional<std::string> note() const;

private:
    struct Place {
        std::size_t row = 0, line = 0;
    };

    /// The values so far.
    struct Column {
        double count = 0, sum = 0;
        double low = std::numeric_limits<double>::infinity(), high = -low;
    };

    bool is_labelled(const Record& record) const;
    bool is_sum(std::span<const double> values) const;
    bool is_mean(std::span<const double> values) const;
    bool at_foot(const Place& place) const;

    std::vector<std::size_t> categories_;
    std::vector<Column> columns_;
    std::size_t rows_ = 0, labelled_rows_ = 0;
    Place first_labelled_, last_sum_, last_mean_;
};

}  // namespace rbar::csv
