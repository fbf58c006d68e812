#include "readers/number_grid.h"

#include "readers/csv_table.h"

#include <fmt/core.h>

#include <numeric>

namespace epochscope {
namespace {

std::vector<Column> columnsOf(const NumberGrid& grid) {
    if (grid.columns > maxTableColumns || grid.rows * grid.columns > maxTableCells) {
        throw InputError(fmt::format("It has more than {} columns or {} cells, which are the limits.",
                                     maxTableColumns, maxTableCells));
    }
    std::vector<Column> columns(grid.columns);
    for (std::size_t column = 0; column < grid.columns; ++column) {
        columns[column].reserve(grid.rows);
        for (std::size_t row = 0; row < grid.rows; ++row) {
            const double value = grid.at(row, column);
            columns[column].append(std::isinf(value) ? "inf" : "", std::isfinite(value) ? value : NAN);
        }
    }
    return columns;
}

} // namespace

std::vector<Column> targetColumns(const NumberGrid& targets) {
    std::vector<Column> classes(1);
    for (std::size_t row = 0; row < targets.rows; ++row) {
        std::size_t lows = 0;
        std::optional<double> hot;
        for (std::size_t column = 0; column < targets.columns; ++column) {
            const double value = targets.at(row, column);
            lows += value == 0 || value == -1 ? 1 : 0;
            hot = value == 1 ? static_cast<double>(column) : hot;
        }
        if (!hot || lows == 0 || lows + 1 != targets.columns) {
            return columnsOf(targets);
        }
        classes[0].append({}, hot.value_or(NAN));
    }
    return classes;
}

Table tableOf(const NumberGrid& inputs, std::vector<Column> targets) {
    Table table{false, columnsOf(inputs), std::vector<std::uint32_t>(inputs.rows),
                static_cast<unsigned>(targets.size())};
    std::iota(table.lines.begin(), table.lines.end(), 1U);
    std::ranges::move(targets, std::back_inserter(table.columns));
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        table.columns[i].name = fmt::format("column {}", i + 1);
    }
    return table;
}

} // namespace epochscope
