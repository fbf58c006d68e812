#include "samples/table.h"

#include "network/input_error.h"
#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace epochscope {

void Column::append(std::string_view text, std::optional<double> number) {
    m_texts += text;
    m_ends.push_back(static_cast<std::uint32_t>(m_texts.size()));
    m_numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
}

std::string_view Column::text(std::size_t row) const {
    const std::uint32_t start = row == 0 ? 0 : m_ends[row - 1];
    return std::string_view(m_texts).substr(start, m_ends[row] - start);
}

std::optional<double> Column::number(std::size_t row) const {
    return std::isfinite(m_numbers[row]) ? std::optional(m_numbers[row]) : std::nullopt;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end()) {
        found = std::ranges::find(columns, lowerCase(trimmed(name)),
                                  [](const Column& column) { return lowerCase(column.name); });
    }
    return found == columns.end() ? std::nullopt
                                  : std::optional(static_cast<std::size_t>(found - columns.begin()));
}

std::string Table::listNames() const {
    constexpr std::size_t shown = 30;
    std::string list;
    for (std::size_t i = 0; i < std::min(columns.size(), shown); ++i) {
        list += (i == 0 ? "" : ", ") + epochscope::quoted(columns[i].name);
    }
    return columns.size() > shown ? list + ", …" : list;
}

std::string Table::place(std::size_t row, std::size_t column) const {
    return fmt::format("Line {}, column {}{}", lines[row], column + 1,
                       hasHeader ? " (" + epochscope::quoted(columns[column].name) + ")" : "");
}

double Table::requireNumber(std::size_t row, std::size_t column) const {
    if (const auto number = columns[column].number(row)) {
        return *number;
    }
    const std::string_view text = columns[column].text(row);
    throw InputError(
        marksMissing(text)
            ? place(row, column) + " has no value. Fill it in, or remove the row."
            : fmt::format("{} holds {}, which is not a plain number. Correct it, or remove the row.",
                          place(row, column), epochscope::quoted(text)));
}

bool marksMissing(std::string_view text) {
    constexpr std::array<std::string_view, 8> marks{"", "?", "-", "na", "n/a", "#n/a", "nan", "null"};
    return std::ranges::find(marks, lowerCase(text)) != marks.end();
}

} // namespace epochscope
