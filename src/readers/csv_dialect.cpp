#include "readers/csv_dialect.h"

#include "network/input_error.h"
#include "network/text.h"
#include "readers/csv_rows.h"
#include "samples/table.h"

#include <algorithm>
#include <map>

namespace epochscope {
namespace {

using Row = Dialect::Row;

struct Trial {
    Dialect dialect;
    std::size_t agreeing = 0; ///< Rows of the commonest width.
    std::size_t numbers = 0;  ///< Cells that are.

    /// A separator that also occurs inside cells cuts as evenly, but leaves no more numbers.
    [[nodiscard]] bool beats(const Trial& other) const {
        const bool isEvener = agreeing > other.agreeing && numbers * 10 >= other.numbers * 9;
        return isEvener ||
               (agreeing * 10 >= other.agreeing * 9 && agreeing > 0 && numbers * 2 > other.numbers * 3 &&
                dialect.separator != ',') ||
               (agreeing >= other.agreeing && agreeing > 0 && other.numbers == 0 && numbers > 0);
    }
};

bool anyCell(const Dialect& dialect, const auto& test) {
    return std::ranges::any_of(dialect.rows,
                               [&](const Row& cells) { return std::ranges::any_of(cells, test); });
}

/// A comma is the decimal mark only where some number, such as 0,5, cannot be read otherwise, and
/// likewise a mark of thousands. With no such sign 1,234 stays text.
NumberFormat findNumberFormat(const Dialect& dialect) {
    const auto onlyIn = [&](char mark, char other) {
        return anyCell(dialect, [&](const std::string& cell) {
            return NumberFormat{mark, true}.read(cell) && !NumberFormat{other, true}.read(cell);
        });
    };
    if (onlyIn(',', '.')) {
        return {',', !onlyIn('.', ',')};
    }
    return {'.', dialect.separator == ',' || onlyIn('.', ',')};
}

Trial trySeparator(std::string_view text, char separator, std::string_view runsOf = {}) {
    constexpr std::size_t sampledRows = 200;
    constexpr std::size_t sampledCells = 1U << 20U;
    constexpr std::size_t sampledBytes = 4U << 20U;
    Trial trial;
    Dialect& dialect = trial.dialect;
    dialect.separator = separator;
    dialect.runsOf = runsOf;
    std::map<std::size_t, std::size_t> rowsOfWidth;
    std::size_t cellsSeen = 0;
    text = text.substr(0, sampledBytes);
    const std::string collapsed = runsOf.empty() ? "" : collapseRuns(text, runsOf);
    splitRows(runsOf.empty() ? text : collapsed, separator, [&](Cells cells, std::uint32_t) {
        dialect.rows.emplace_back(cells.begin(), cells.end());
        // Empty cells at the end count, or a last column with gaps would look uneven. Runs must do without.
        const bool hasGap = separator == '\t' && filledWidth(cells) < cells.size();
        const std::size_t width = hasGap && cells.size() != dialect.width ? filledWidth(cells) : cells.size();
        if (const std::size_t rows = ++rowsOfWidth[width];
            width > 1 && std::pair(rows, width) > std::pair(trial.agreeing, dialect.width)) {
            trial.agreeing = rows;
            dialect.width = width;
        }
        cellsSeen += cells.size();
        return dialect.rows.size() < sampledRows && cellsSeen < sampledCells;
    });
    // Spaces in the name of a lone column separate nothing.
    if (!runsOf.empty() && static_cast<std::size_t>(std::ranges::count_if(dialect.rows, [](const Row& cells) {
                               return cells.size() == 1;
                           })) >= trial.agreeing) {
        trial.agreeing = 0;
    }
    dialect.numbers = findNumberFormat(dialect);
    for (const Row& cells : dialect.rows) {
        trial.numbers += static_cast<std::size_t>(
            std::ranges::count_if(cells, [&](const auto& cell) { return dialect.isNumber(cell); }));
    }
    return trial;
}

/// Rows above the table that are too short to be part of it and hold no number.
std::size_t countTitleRows(const Dialect& dialect) {
    const auto isTitle = [&](const Row& cells) {
        const auto filled = static_cast<std::size_t>(
            std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); }));
        return (filled * 2 <= dialect.width && filledWidth(cells) < dialect.width && filled <= 2 &&
                std::ranges::none_of(cells, [&](const auto& cell) { return dialect.isNumber(cell); })) ||
               (cells.front().starts_with('#') && filledWidth(cells) != dialect.width);
    };
    return static_cast<std::size_t>(std::ranges::find_if_not(dialect.rows, isTitle) - dialect.rows.begin());
}

/// Names are not values of their columns, but categories such as "5more" are.
bool recursBelow(const Dialect& dialect, std::size_t row) {
    const Row& first = dialect.rows[row];
    std::size_t recurring = 0;
    for (std::size_t column = 0; column < first.size(); ++column) {
        recurring += std::ranges::any_of(std::span(dialect.rows).subspan(row + 1),
                                         [&](const Row& cells) {
                                             return column < cells.size() && !first[column].empty() &&
                                                    cells[column] == first[column];
                                         })
                         ? 1
                         : 0;
    }
    return recurring * 2 > filledWidth(first);
}

bool isHeader(const Dialect& dialect, std::size_t row) {
    const Row& first = dialect.rows[row];
    std::size_t wordsOverNumbers = 0;
    std::size_t numbers = 0;
    std::size_t counting = 0;
    for (std::size_t column = 0; column < first.size(); ++column) {
        const bool numberBelow = std::any_of(
            dialect.rows.begin() + static_cast<std::ptrdiff_t>(row) + 1, dialect.rows.end(),
            [&](const Row& cells) { return column < cells.size() && dialect.isNumber(cells[column]); });
        wordsOverNumbers +=
            numberBelow && !dialect.isNumber(first[column]) && !marksMissing(first[column]) ? 1 : 0;
        numbers += dialect.isNumber(first[column]) ? 1 : 0;
        counting += first[column] == std::to_string(counting) ? 1 : 0;
    }
    // pandas names columns 0, 1, 2 … when it is given no names.
    const bool numbered = counting == numbers && counting >= (wordsOverNumbers > 0 ? 1 : 4);
    // Years or wavelengths make names too, beside a named target.
    const bool namesTarget =
        wordsOverNumbers == 1 && !dialect.isNumber(first[filledWidth(first) - 1]) &&
        std::ranges::count_if(first, [](const std::string& cell) { return parseWhole(cell).has_value(); }) +
                1 ==
            std::ssize(first);
    return numbered || ((wordsOverNumbers >= numbers || namesTarget) && !recursBelow(dialect, row));
}

Dialect completed(Dialect dialect) {
    if (dialect.rows.empty()) {
        throw InputError("The file has no rows. Give a table with a row for each sample.");
    }
    // Without the separators that only end lines.
    std::size_t filled = 1;
    for (const Row& cells : dialect.rows) {
        filled = std::max(filled, std::min(filledWidth(cells), dialect.width));
    }
    dialect.width = filled;
    dialect.titleRows = std::min(countTitleRows(dialect), dialect.rows.size() - 1);
    dialect.hasHeader = isHeader(dialect, dialect.titleRows);
    return dialect;
}

} // namespace

Dialect findDialect(std::string_view text) {
    // Those that also occur inside cells come later, and must do better.
    Trial best = trySeparator(text, ';');
    for (const auto& [separator, runsOf] :
         {std::pair('\t', ""), {'|', ""}, {',', ""}, {'\t', "\t"}, {'\t', " \t"}}) {
        if (Trial trial = trySeparator(text, separator, runsOf);
            trial.beats(best) || best.dialect.rows.empty()) {
            best = std::move(trial);
        }
    }
    return completed(std::move(best.dialect));
}

Dialect sheetDialect(std::string_view text) {
    Dialect dialect = trySeparator(text, ',').dialect;
    dialect.numbers = {'.', true};
    for (const Row& cells : dialect.rows) {
        dialect.width = std::max(dialect.width, cells.size());
    }
    return completed(std::move(dialect));
}

} // namespace epochscope
