#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <numeric>
#include <set>

#include "base/csv/number.hpp"
#include "base/csv/roles.hpp"
#include "rbar/base/error.hpp"
#include "rbar/route/task.hpp"
#include "route/tasks/split.hpp"

namespace rbar {

namespace {

using Values = std::vector<double>;

constexpr std::size_t min_rows = 10, max_classes = 100, max_groups = 64, few_values = 10;
constexpr double test_share = 0.2;

/// Differences in the last bit, as of 0.3 from 0.1 + 0.2, would be blown up into a signal.
bool is_constant(const Values& values) {
    const auto [least, most] = std::ranges::minmax(values);
    return most - least <= 2 * std::numeric_limits<double>::epsilon() * std::abs(most);
}

/// Brings the values to mean 0 and variance 1. A long double holds the square of any double.
Task::Column standardise(const std::string& name, Values& values) {
    const auto count = static_cast<long double>(values.size());
    const auto centre = static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L) / count);
    long double squares = 0;
    for (const long double value : values) squares += (value - centre) * (value - centre);
    const long double scale = std::sqrt(squares / count);
    for (double& value : values) value = static_cast<double>((static_cast<long double>(value) - centre) / scale);
    return {name, centre, static_cast<double>(scale)};
}

/// The number of distinct values if they are few and whole, as labels would be, and otherwise 0.
std::size_t count_like_labels(const Values& values) {
    std::set<double> distinct;
    for (const double value : values) {
        distinct.insert(value);
        if (value != std::floor(value) || distinct.size() > few_values) return 0;
    }
    return distinct.size();
}

/// Up to ten bands of neighbouring values, with five rows or more in each.
std::vector<int> quantile_bands(const Values& values) {
    const std::size_t rows = values.size(), count = std::min<std::size_t>(10, rows / 5);
    std::vector<int> order(rows), bands(rows);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int row) { return values[row]; });
    for (std::size_t rank = 0; rank < rows; ++rank) bands[order[rank]] = static_cast<int>(rank * count / rows);
    return bands;
}

Examples pick_rows(const Examples& all, const std::vector<int>& rows) {
    Examples picked{.inputs = all.inputs, .members = rows};
    for (const int row : rows) {
        if (!all.targets.empty()) picked.targets.push_back(all.targets[row]);
        if (!all.labels.empty()) picked.labels.push_back(all.labels[row]);
        if (!all.groups.empty()) picked.groups.push_back(all.groups[row]);
    }
    return picked;
}

/// Fills a task and the examples of all its rows, one role at a time.
struct TableBuilder {
    const CsvReader& reader;
    Task task;
    Examples all;

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(reader.origin() + ": " + cause); }
    void note(const std::string& text) { task.notes.push_back(reader.origin() + ": " + text); }
    std::string quoted(std::size_t column) const { return "'" + printable(reader.names()[column], 60) + "'"; }

    void check_rows(std::size_t complete, std::size_t dropped) const {
        if (complete >= min_rows) return;
        const std::string hints = reader.notes().empty() ? "" : " (" + printable(join(reader.notes(), "; ")) + ")";
        fail(fmt::format("too few rows: {} complete and {} with a missing value, but training and testing need {}{}",
                         complete, dropped, min_rows, hints));
    }

    void add_covariates(const csv::Columns& columns, std::vector<Values>& values) {
        std::vector<const Values*> kept;
        Names constant;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (is_constant(values[i])) {
                constant.push_back(quoted(columns[i]));
            } else {
                task.covariates.push_back(standardise(reader.names()[columns[i]], values[i]));
                kept.push_back(&values[i]);
            }
        }
        const std::string listed = printable(join(constant));
        if (kept.empty()) fail("every covariate is constant: " + listed);
        if (!constant.empty())
            note(fmt::format("left out {}: {}", counted(constant.size(), "constant covariate"), listed));
        std::vector<float> inputs;
        inputs.reserve(kept.size() * values[0].size());
        for (std::size_t row = 0; row < values[0].size(); ++row) {
            for (const Values* column : kept) inputs.push_back(static_cast<float>((*column)[row]));
        }
        task.width = static_cast<int>(kept.size());
        all.inputs = std::make_shared<const std::vector<float>>(std::move(inputs));
    }

    void add_targets(std::size_t column, Values values, bool asked_for) {
        if (is_constant(values))
            fail(fmt::format("the response {} is constant: every row has {}", quoted(column), values[0]));
        if (const std::size_t count = count_like_labels(values); count > 0 && !asked_for)
            note(fmt::format("regressing on {}, which has only {} whole values; if they are classes, give --classify",
                             quoted(column), count));
        task.response = standardise(reader.names()[column], values);
        task.outputs = 1;
        all.targets = std::move(values);
    }

    /// A category with a single row cannot be tested on. If it is the only word among numbers, it is a slip.
    void check_single_rows(std::size_t column, const CsvCategories& found) {
        std::vector<int> sizes(found.names.size());
        for (const int code : found.codes) ++sizes[code];
        const bool one_word = std::ranges::count_if(found.names, csv::is_number) + 1 == std::ssize(found.names);
        Names single;
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            if (sizes[i] > 1) continue;
            single.push_back("'" + printable(found.names[i], 60) + "'");
            if (one_word && !csv::is_number(found.names[i]))
                fail(fmt::format("column {} has {} in one row, and numbers in all the others", quoted(column),
                                 single.back()));
        }
        if (!single.empty())
            note(fmt::format("column {} has only one row of {}", quoted(column), printable(join(single))));
    }

    /// Returns their number. With two rows to a category on average, a split leaves rows on both sides.
    int check_categories(std::size_t column, const CsvCategories& found, const std::string& one,
                         const std::string& many, std::size_t limit) {
        const std::size_t count = found.names.size(), rows = found.codes.size();
        const std::string listed = printable(join(found.names), 100);
        if (count == 1) fail(fmt::format("column {} has only one {}, '{}'", quoted(column), one, listed));
        if (count > std::min(limit, rows / 2)) {
            fail(fmt::format("column {} has too many {}: {} in {} rows ({}); the limit is {}, or half of the rows",
                             quoted(column), many, count, rows, listed, limit));
        }
        note(fmt::format("the {} {} of {} are, in order, {}", count, many, quoted(column), listed));
        check_single_rows(column, found);
        return static_cast<int>(count);
    }

    /// A header such as 0,1,label has numbers where the data have them, and only its label gives it away.
    void check_first_row(const CsvCategories& found) const {
        if (found.names.size() > found.codes.size() / 2 || std::ranges::count(found.codes, 0) > 1 ||
            csv::is_number(found.names[0]))
            return;
        fail(
            fmt::format("only the first row has '{}', so it may be names or data; give --header with its line for "
                        "names, or --header 0",
                        printable(found.names[0], 60)));
    }

    void add_labels(std::size_t column, const CsvCategories& classes) {
        task.outputs = check_categories(column, classes, "class", "classes", max_classes);
        task.classifies = true;
        task.response.name = reader.names()[column];
        all.labels = classes.codes;
    }

    void add_groups(std::size_t column, const CsvCategories& groups) {
        task.groups = check_categories(column, groups, "group", "groups", max_groups);
        all.groups = groups.codes;
    }

    Task finish() {
        std::vector<int> strata = task.classifies   ? all.labels
                                  : task.groups > 0 ? all.groups
                                                    : quantile_bands(all.targets);
        task.draw = [rows = std::move(all), strata = std::move(strata)](Random& random) {
            const route::Split split = route::stratified_split(strata, test_share, random);
            return TaskData{pick_rows(rows, split.train), pick_rows(rows, split.test)};
        };
        return std::move(task);
    }
};

}  // namespace

Task table_task(const std::string& path, const TableOptions& options) {
    CsvReader reader(path, options.csv);
    const auto groups = options.groups.empty() ? std::nullopt : std::optional(reader.column(options.groups));
    const csv::Roles roles = csv::choose_columns(reader, options.response, options.covariates, groups);
    const bool classifies = options.classify.value_or(reader.holds_words(roles.response));
    csv::Columns numbers = roles.covariates, categories;
    (classifies ? categories : numbers).push_back(roles.response);
    if (groups) categories.push_back(*groups);
    CsvColumns read = reader.read(numbers, categories);

    TableBuilder table{reader,
                       {.kind = Task::Kind::table,
                        .name = std::filesystem::path(reader.origin()).filename(),
                        .notes = csv::reading_notes(reader, read.dropped)}};
    table.check_rows(read.values[0].size(), read.dropped);
    if (classifies) {
        if (!reader.has_header() && !options.csv.header) table.check_first_row(read.categories.front());
        table.add_labels(roles.response, read.categories.front());
    } else {
        table.add_targets(roles.response, std::move(read.values.back()), options.classify.has_value());
    }
    if (groups) table.add_groups(*groups, read.categories.back());
    table.add_covariates(roles.covariates, read.values);
    return table.finish();
}

}  // namespace rbar
