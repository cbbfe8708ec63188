#include "base/csv/categories.hpp"

#include "base/csv/number.hpp"

namespace rbar::csv {

// Among words, "none" is a category like "mild" and "severe".
bool CategoryColumn::has_value(const Record& record) const {
    const std::string_view text = record.cells[column_].text;
    return !is_missing(text) || (of_words_ && (text == "none" || text == "None" || text == "NONE"));
}

void CategoryColumn::add(const Record& record) {
    const Cell& cell = record.cells[column_];
    auto known = by_text_.find(cell.text);
    if (known == by_text_.end()) {
        const int unused = static_cast<int>(found_.names.size());
        std::optional<double> value = read_number(cell.text, '.');
        if (!value) value = read_number(cell.text, ',');
        const int code = value ? by_value_.try_emplace(*value, unused).first->second : unused;
        if (code == unused) found_.names.push_back(cell.unescaped());
        known = by_text_.emplace(cell.text, code).first;
    }
    found_.codes.push_back(known->second);
}

}  // namespace rbar::csv
