#include "base/csv/footer.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "rbar/base/error.hpp"

namespace rbar::csv {

namespace {

/// A few rows of other statistics and of notes may follow the totals. A shorter table than this has no foot.
constexpr std::size_t foot_rows = 6;

}  // namespace

bool Footer::is_labelled(const Record& record) const {
    const auto label = std::ranges::find_if(record.cells, [](const Cell& cell) { return !cell.text.empty(); });
    std::string_view text = label->text;
    if (text[0] < 'A' || std::ranges::count(categories_, static_cast<std::size_t>(label - record.cells.begin())) > 0)
        return false;
    text = text.substr(0, text.find_first_of(":("));
    if (text.ends_with(' ')) text.remove_suffix(1);
    constexpr std::array<std::string_view, 12> words{"total",  "totals", "grand total", "subtotal",
                                                     "sum",    "mean",   "average",     "avg",
                                                     "median", "summe",  "mittelwert",  "moyenne"};
    return std::ranges::any_of(words, [&](std::string_view word) {
        return word.size() == text.size() && ::strncasecmp(word.data(), text.data(), word.size()) == 0;
    });
}

// The cells were rounded after the sum was taken. Small whole numbers add up by chance, so one value must stand out.
bool Footer::is_sum(std::span<const double> values) const {
    constexpr double rounding = 1e-3;
    bool stands_out = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Column& column = columns_[i];
        const double value = std::isnan(values[i]) ? 0 : values[i];
        const double largest = std::max({0.0, column.high, -column.low});
        if (!(std::abs(value - column.sum) <= rounding * std::max(std::abs(value), largest))) return false;
        stands_out |= std::abs(value) > largest;
    }
    return stands_out && values.size() > 1;
}

bool Footer::is_mean(std::span<const double> values) const {
    constexpr double rounding = 2e-3;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Column& column = columns_[i];
        if (!(std::abs(values[i] * column.count - column.sum) < rounding * (column.high - column.low) * column.count))
            return false;
    }
    return values.size() > 1;
}

bool Footer::at_foot(const Place& place) const { return place.row > foot_rows && place.row + foot_rows > rows_; }

void Footer::add(const Record& record, std::size_t line, std::span<const double> values) {
    const Place place{++rows_, line};
    if (is_labelled(record) && labelled_rows_++ == 0) first_labelled_ = place;
    if (rows_ > foot_rows && is_sum(values)) last_sum_ = place;
    if (rows_ > foot_rows && is_mean(values)) last_mean_ = place;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        Column& column = columns_[i];
        column.count += 1;
        column.sum += values[i];
        column.low = std::min(column.low, values[i]);
        column.high = std::max(column.high, values[i]);
    }
}

void Footer::check(const std::string& origin) const {
    // A label that comes earlier too is an ordinary category.
    if (at_foot(first_labelled_) || (first_labelled_.row > 1 && first_labelled_.row + labelled_rows_ > rows_)) {
        throw InputError(
            fmt::format("{}:{}: row {} is labelled as a total or a mean; remove it, or relabel it if it is data",
                        origin, first_labelled_.line, first_labelled_.row));
    }
    if (at_foot(last_sum_)) {
        throw InputError(
            fmt::format("{}:{}: row {} is the total of the rows above it; remove it, or move it up if it is data",
                        origin, last_sum_.line, last_sum_.row));
    }
}

std::optional<std::string> Footer::note() const {
    if (!at_foot(last_mean_)) return std::nullopt;
    return fmt::format("line {} is close to the mean of the rows above it, and is read as data", last_mean_.line);
}

}  // namespace rbar::csv
