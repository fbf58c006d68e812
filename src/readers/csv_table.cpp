#include "readers/csv_table.h"

#include "network/text.h"
#include "readers/csv_rows.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace epochscope {
namespace {

std::optional<double> parseNumber(std::string_view text, char decimalMark) {
    constexpr std::string_view typesetMinus = "−";
    const bool negated = text.starts_with(typesetMinus);
    text.remove_prefix(negated ? typesetMinus.size() : (text.starts_with('+') ? 1 : 0));
    double value = 0;
    const char* end = std::to_address(text.end());
    const auto parsed = fast_float::from_chars_advanced(
        std::to_address(text.begin()), end, value,
        fast_float::parse_options(fast_float::chars_format::general, decimalMark));
    if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) {
        return std::nullopt;
    }
    return negated ? -value : value;
}

/// What the first rows say about how the whole file is written.
struct Dialect {
    char separator = ',';
    char decimalMark = '.';
    std::size_t width = 0;    ///< Of most rows.
    std::size_t agreeing = 0; ///< Rows of that width.
    std::vector<Cells> rows;

    [[nodiscard]] bool isNumber(const std::string& cell) const {
        return parseNumber(cell, decimalMark).has_value();
    }
};

Dialect trySeparator(std::string_view text, char separator) {
    constexpr std::size_t sampledRows = 200;
    Dialect dialect;
    dialect.separator = separator;
    std::map<std::size_t, std::size_t> rowsOfWidth;
    splitRows(text, separator, [&](const Cells& cells, std::uint32_t) {
        dialect.rows.push_back(cells);
        const std::size_t rows = ++rowsOfWidth[filledWidth(cells)];
        if (filledWidth(cells) > 1 &&
            std::pair(rows, filledWidth(cells)) > std::pair(dialect.agreeing, dialect.width)) {
            dialect.agreeing = rows;
            dialect.width = filledWidth(cells);
        }
        return dialect.rows.size() < sampledRows && cells.size() <= maxTableColumns;
    });
    return dialect;
}

/// A comma is the decimal mark only where some number, such as 0,5, cannot be read with it as a
/// thousands mark. Otherwise 1,234 stays text, and the message about it names the cell.
bool usesDecimalComma(const Dialect& dialect) {
    return std::ranges::any_of(dialect.rows, [](const Cells& cells) {
        return std::ranges::any_of(cells, [](const std::string& cell) {
            const std::size_t comma = cell.find(',');
            return comma != std::string::npos && parseNumber(cell, ',') &&
                   (cell.size() - comma != 4 || cell.starts_with("0,"));
        });
    });
}

Dialect findDialect(std::string_view text) {
    Dialect best;
    std::optional<InputError> failure;
    // The comma comes last and must do better, since it also occurs inside numbers.
    for (const char separator : {';', '\t', '|', ','}) {
        try {
            Dialect dialect = trySeparator(text, separator);
            if (best.rows.empty() || dialect.agreeing > best.agreeing) {
                best = std::move(dialect);
            }
        } catch (const InputError& error) {
            failure = error;
        }
    }
    if (best.agreeing == 0 && failure) {
        throw InputError(*failure);
    }
    if (best.rows.empty()) {
        throw InputError("The file has no rows. Give a table with a row for each sample.");
    }
    best.width = std::max<std::size_t>(best.width, 1);
    best.decimalMark = usesDecimalComma(best) ? ',' : '.';
    return best;
}

/// Rows above the table that are too short to be part of it and hold no number.
std::size_t countTitleRows(const Dialect& dialect) {
    const auto isTitle = [&](const Cells& cells) {
        const auto filled = static_cast<std::size_t>(
            std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); }));
        return (filled * 2 <= dialect.width && filledWidth(cells) < dialect.width &&
                std::ranges::none_of(cells, [&](const auto& cell) { return dialect.isNumber(cell); })) ||
               (cells.front().starts_with('#') && filledWidth(cells) != dialect.width);
    };
    return static_cast<std::size_t>(std::ranges::find_if_not(dialect.rows, isTitle) - dialect.rows.begin());
}

bool isHeader(const Dialect& dialect, std::size_t row) {
    const Cells& first = dialect.rows[row];
    std::size_t wordsOverNumbers = 0;
    std::size_t numbers = 0;
    std::size_t counting = 0;
    for (std::size_t column = 0; column < first.size(); ++column) {
        const bool numberBelow = std::any_of(
            dialect.rows.begin() + static_cast<std::ptrdiff_t>(row) + 1, dialect.rows.end(),
            [&](const Cells& cells) { return column < cells.size() && dialect.isNumber(cells[column]); });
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
    return numbers == 0 || wordsOverNumbers >= numbers || numbered || namesTarget;
}

void nameColumns(Table& table, const Cells& header) {
    std::set<std::string> seen;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        table.columns[i].name =
            table.hasHeader ? (i < header.size() ? header[i] : "") : fmt::format("column {}", i + 1);
        if (!table.columns[i].name.empty() && !seen.insert(table.columns[i].name).second) {
            throw InputError(fmt::format("Two columns are both named {}. Rename one.",
                                         epochscope::quoted(table.columns[i].name)));
        }
    }
}

void appendRow(Table& table, const Cells& cells, std::uint32_t line, char decimalMark) {
    if (cells.size() < table.columns.size() || filledWidth(cells) > table.columns.size()) {
        throw InputError(fmt::format(
            "Line {} has {} cells where the table has {}. {}", line, filledWidth(cells), table.columns.size(),
            cells.size() < table.columns.size()
                ? "The file may be truncated; otherwise complete or remove the line."
                : "Put quotes around a cell that holds the separator, or remove the line."));
    }
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        table.columns[i].append(cells[i], parseNumber(cells[i], decimalMark));
    }
    table.lines.push_back(line);
}

void dropEmptyColumns(Table& table) {
    std::erase_if(table.columns, [&](const Column& column) {
        bool empty = column.name.empty() || !table.hasHeader;
        for (std::size_t row = 0; empty && row < table.rows(); ++row) {
            empty = column.text(row).empty();
        }
        return empty;
    });
}

} // namespace

Table parseTable(std::string_view text, const Progress& progress) {
    const Dialect dialect = findDialect(text);
    if (dialect.width > maxTableColumns) {
        throw InputError(
            fmt::format("The table has more than {} columns, which is the limit.", maxTableColumns));
    }
    const std::size_t first = std::min(countTitleRows(dialect), dialect.rows.size() - 1);
    Table table;
    table.hasHeader = isHeader(dialect, first);
    table.columns.resize(std::max(dialect.width, table.hasHeader ? filledWidth(dialect.rows[first]) : 0));
    nameColumns(table, dialect.rows[first]);

    const auto lines = static_cast<double>(std::ranges::count(text, '\n') + 1);
    std::size_t toSkip = first + (table.hasHeader ? 1 : 0);
    splitRows(text, dialect.separator, [&](const Cells& cells, std::uint32_t line) {
        if (toSkip > 0) {
            --toSkip;
            return true;
        }
        appendRow(table, cells, line, dialect.decimalMark);
        if (table.rows() % 4096 == 0) {
            progress(std::min(line / lines, 1.0));
        }
        return true;
    });
    if (table.rows() == 0) {
        throw InputError("The file has a header but no rows. Give a table with a row for each sample.");
    }
    dropEmptyColumns(table);
    return table;
}

} // namespace epochscope
