#pragma once

#include <QString>

#include <cstdint>
#include <string>

namespace epochscope {

/// Writes a sheet's cells out for `parseSheet`, with each row on the line of its number.
class SheetText {
public:
    /// Rows and columns count from 0, and must come in order. Throws an InputError past a table's limits.
    void put(std::uint64_t row, std::uint64_t column, const QString& text);

    /// The same refusal, ahead of cells that would reach so far and take so much.
    void expectRoom(std::uint64_t row, std::uint64_t column, double moreBytes) const;

    [[nodiscard]] const std::string& text() const { return m_text; }

private:
    std::string m_text;
    std::uint64_t m_row = 0;
    std::uint64_t m_column = 0;
};

/// The error for a sheet's number that a workbook does not have.
[[noreturn]] void refuseSheet(unsigned wanted, std::size_t sheets);

} // namespace epochscope
