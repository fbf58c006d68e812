#include "readers/sheet_text.h"

#include "readers/csv_table.h"

#include <fmt/core.h>

namespace epochscope {

void SheetText::expectRoom(std::uint64_t row, std::uint64_t column, double moreBytes) const {
    constexpr std::uint64_t maxSheetRows = 1U << 24U;
    constexpr std::uint64_t maxSheetBytes = maxTableBytes / 2;
    if (row >= maxSheetRows || column >= maxTableColumns ||
        static_cast<double>(m_text.size()) + moreBytes > maxSheetBytes) {
        throw InputError(
            fmt::format("The sheet has more than {} rows, {} columns or 1 GB of cells, which are the limits.",
                        maxSheetRows, maxTableColumns));
    }
}

void SheetText::put(std::uint64_t row, std::uint64_t column, const QString& text) {
    if (text.isEmpty()) {
        return;
    }
    if (row < m_row || (row == m_row && column < m_column)) {
        throw InputError(
            "The workbook's cells are out of order. Open it in a spreadsheet and save it again.");
    }
    expectRoom(row, column, 0);
    m_column = row > m_row ? 0 : m_column;
    m_text.append(row - std::exchange(m_row, row), '\n');
    m_text.append(column - std::exchange(m_column, column), ',');
    m_text += '"' + text.simplified().replace('"', "\"\"").toStdString() + '"';
}

void refuseSheet(unsigned wanted, std::size_t sheets) {
    throw InputError(fmt::format("There is no sheet {}: the workbook has {}.", wanted, sheets), "sheet");
}

} // namespace epochscope
