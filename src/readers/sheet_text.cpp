#include "readers/sheet_text.h"

#include "readers/csv_table.h"

#include <fmt/core.h>

namespace epochscope {

void SheetText::put(std::uint64_t row, std::uint64_t column, const QString& text) {
    constexpr std::uint64_t maxSheetRows = 1U << 24U;
    if (text.isEmpty()) {
        return;
    }
    if (row < m_row || (row == m_row && column < m_column)) {
        throw InputError(
            "The workbook's cells are out of order. Open it in a spreadsheet and save it again.");
    }
    if (row >= maxSheetRows || column >= maxTableColumns || m_text.size() > maxTableBytes / 2) {
        throw InputError(
            fmt::format("The sheet has more than {} rows, {} columns or 1 GB of cells, which are the limits.",
                        maxSheetRows, maxTableColumns));
    }
    m_column = row > m_row ? 0 : m_column;
    m_text.append(row - std::exchange(m_row, row), '\n');
    m_text.append(column - std::exchange(m_column, column), ',');
    m_text += '"' + text.simplified().replace('"', "\"\"").toStdString() + '"';
}

void refuseSheet(unsigned wanted, std::size_t sheets) {
    throw InputError(fmt::format("There is no sheet {}: the workbook has {}.", wanted, sheets), "sheet");
}

} // namespace epochscope
