#include "readers/csv_table.h"

#include "network/text.h"
#include "readers/csv_dialect.h"
#include "readers/csv_rows.h"
#include "samples/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace epochscope {
namespace {

/// A stretch of lines that one core reads.
struct Part {
    std::string_view text;
    std::uint32_t firstLine = 1;
    std::size_t lineCount = 0;
    Table table = {};
    std::optional<std::uint32_t> openQuote = {};
    std::string mistake = {};
};

void nameColumns(Table& table, const Dialect::Row& header) {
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

std::string misfit(Cells cells, std::uint32_t line, std::size_t width) {
    return fmt::format("Line {} has {} cells where the table has {}. {}", line, filledWidth(cells), width,
                       cells.size() < width
                           ? "The file may be truncated; otherwise complete or remove the line."
                           : "Put quotes around a cell that holds the separator, or remove the line.");
}

void readPart(Part& part, const Table& before, const Dialect& dialect, bool fillsShortRows) {
    const std::size_t width = before.columns.size();
    Table& table = part.table;
    table.columns.reserve(width);
    for (const Column& column : before.columns) {
        table.columns.emplace_back(column.sequel())
            .reserve(std::min(part.lineCount + 1, part.text.size() / width + 1));
    }
    std::size_t toSkip = part.firstLine == 1 ? dialect.titleRows + (dialect.hasHeader ? 1 : 0) : 0;
    const auto onRow = [&](Cells cells, std::uint32_t line) {
        if (toSkip > 0) {
            --toSkip;
            return true;
        }
        if ((cells.size() < width && !fillsShortRows) || filledWidth(cells) > width) {
            part.mistake = misfit(cells, line, width);
            return false;
        }
        for (std::size_t i = 0; i < width; ++i) {
            const std::string_view cell = i < cells.size() ? cells[i] : "";
            table.columns[i].append(cell, dialect.numbers.readOrNan(cell));
        }
        table.lines.push_back(line);
        return true;
    };
    part.openQuote = splitRows(part.text, dialect.separator, onRow, part.firstLine);
}

/// Cuts at line feeds, in the hope that none is inside quotes.
std::vector<Part> cutIntoParts(std::string_view text, std::size_t bytes) {
    std::vector<Part> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n', std::min(bytes, text.size())), text.size() - 1) + 1;
        parts.push_back({text.substr(0, end)});
        text.remove_prefix(end);
    }
    inParallel(parts.size(), [&](std::size_t i) {
        const std::string_view lines = parts[i].text;
        for (std::size_t at = lines.find('\n'); at != std::string_view::npos; at = lines.find('\n', at + 1)) {
            ++parts[i].lineCount;
        }
    });
    for (std::size_t i = 1; i < parts.size(); ++i) {
        parts[i].firstLine = parts[i - 1].firstLine + static_cast<std::uint32_t>(parts[i - 1].lineCount);
    }
    return parts;
}

void expectNoMistake(const Part& part) {
    if (!part.mistake.empty()) {
        throw InputError(part.mistake);
    }
    if (part.openQuote) {
        throw InputError(fmt::format("A quote that opens after line {} is never closed. The file may be "
                                     "truncated; otherwise close or remove the quote.",
                                     *part.openQuote));
    }
}

/// Adds parts that follow the table's rows, or throws the first mistake.
void join(Table& table, std::span<Part> parts) {
    for (Part& part : parts) {
        expectNoMistake(part);
        const auto lines = std::move(part.table.lines);
        table.lines.insert(table.lines.end(), lines.begin(), lines.end());
    }
    inParallel(table.columns.size(), [&](std::size_t i) {
        for (Part& part : parts) {
            table.columns[i].append(std::move(part.table.columns[i]));
        }
    });
}

void readRows(Table& table, std::string_view text, const Dialect& dialect, bool fillsShortRows,
              const Progress& progress) {
    const std::size_t width = table.columns.size();
    auto parts = cutIntoParts(text, std::max<std::size_t>(1U << 20U, width << 12U));
    const std::size_t lines = parts.back().firstLine + parts.back().lineCount;
    if (std::min(lines, fillsShortRows ? SIZE_MAX : text.size() / width) * width > maxTableCells) {
        throw InputError(fmt::format("The table has more than {} cells, which is the limit.", maxTableCells));
    }
    for (Column& column : table.columns) {
        column.reserve(std::min(lines, text.size() / width + 1));
    }
    // A few parts at a time, so that their memory is used again.
    constexpr std::size_t atOnce = 24;
    for (std::size_t first = 0; first < parts.size(); first += atOnce) {
        const auto some = std::span(parts).subspan(first, std::min(atOnce, parts.size() - first));
        inParallel(some.size(), [&](std::size_t i) { readPart(some[i], table, dialect, fillsShortRows); });
        const auto open = std::ranges::find_if(
            some, [&](const Part& part) { return part.openQuote && &part != &parts.back(); });
        join(table, {some.begin(), open});
        if (open != some.end()) {
            // The cut was inside a cell, so one core reads all the rest.
            Part rest{{open->text.begin(), text.end()}, open->firstLine, lines - open->firstLine};
            readPart(rest, table, dialect, fillsShortRows);
            return join(table, {&rest, 1});
        }
        progress(static_cast<double>(first + some.size()) / static_cast<double>(parts.size()));
    }
}

/// A last row that is called a total, and has the sum or the mean of some column, is no sample.
void dropTotals(Table& table) {
    const std::size_t last = table.rows() - 1;
    const auto callsItSo = [&](const Column& column) {
        const std::string word = column.number(last) ? "" : lowerCase(column.text(last));
        return (word.size() < 16 && word.find("total") != std::string::npos) || word == "sum" ||
               word == "summe" || word == "mean" || word == "average";
    };
    const auto addsUp = [&](const Column& column) {
        double sum = 0;
        double count = 0;
        for (std::size_t row = 0; row < last && column.number(last); ++row) {
            sum += column.number(row).value_or(0);
            count += column.number(row) ? 1 : 0;
        }
        const auto isNear = [&](double value) {
            return std::abs(value - column.numbers()[last]) < 1e-4 * std::abs(value);
        };
        return count > 1 && (isNear(sum) || (isNear(sum / count) && column.number(0) != column.number(last)));
    };
    if (std::ranges::any_of(table.columns, callsItSo) && std::ranges::any_of(table.columns, addsUp)) {
        table.lines.pop_back();
        std::ranges::for_each(table.columns, &Column::dropLast);
    }
}

Table tableOf(std::string_view text, const Dialect& dialect, bool fillsShortRows, const Progress& progress) {
    const Dialect::Row& header = dialect.rows[dialect.titleRows];
    const std::size_t width = std::max(dialect.width, dialect.hasHeader ? filledWidth(header) : 0);
    if (width > maxTableColumns) {
        throw InputError(
            fmt::format("The table has more than {} columns, which is the limit.", maxTableColumns));
    }
    Table table;
    table.hasHeader = dialect.hasHeader;
    table.columns.resize(width);
    nameColumns(table, header);
    readRows(table, text, dialect, fillsShortRows, progress);
    if (table.rows() == 0) {
        throw InputError("The file has a header but no rows. Give a table with a row for each sample.");
    }
    dropTotals(table);
    std::erase_if(table.columns, [&](const Column& column) {
        const auto hasNumber = [&](std::size_t row) { return column.number(row).has_value(); };
        return (column.name.empty() || !table.hasHeader) && column.words() == std::vector<std::string>{""} &&
               std::ranges::none_of(std::views::iota(std::size_t{0}, column.size()), hasNumber);
    });
    return table;
}

} // namespace

Table parseTable(std::string_view text, const Progress& progress) {
    // Excel's own hint at the separator.
    const bool hasHint = text.starts_with("sep=") && text.size() > 5 && (text[5] == '\r' || text[5] == '\n');
    text.remove_prefix(hasHint ? 5 : 0);
    const Dialect dialect = findDialect(text);
    return dialect.runsOf.empty() ? tableOf(text, dialect, false, progress)
                                  : tableOf(collapseRuns(text, dialect.runsOf), dialect, false, progress);
}

Table parseSheet(std::string_view text, const Progress& progress) {
    return tableOf(text, sheetDialect(text), true, progress);
}

} // namespace epochscope
