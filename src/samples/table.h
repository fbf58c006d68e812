#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace epochscope {

/// Cells as they were written, and as numbers where they are.
class Column {
public:
    void append(std::string_view text, std::optional<double> number);

    [[nodiscard]] std::string_view text(std::size_t row) const;
    [[nodiscard]] std::optional<double> number(std::size_t row) const;

    std::string name;

private:
    std::string m_texts;
    std::vector<std::uint32_t> m_ends;
    std::vector<double> m_numbers; ///< NaN where a cell is no number.
};

struct Table {
    bool hasHeader = true;
    std::vector<Column> columns;
    std::vector<std::uint32_t> lines; ///< Each row's line in its file, for messages.

    [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(lines.size()); }

    /// The column with this name: exactly if there is one, else in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// The columns' names, quoted, for a message.
    [[nodiscard]] std::string listNames() const;
    /// `Line 7, column 2 ("width")`.
    [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;
    /// Throws an InputError that names the cell if it is no number.
    [[nodiscard]] double requireNumber(std::size_t row, std::size_t column) const;
};

/// Whether a cell is one of the usual ways to write "no value" among numbers.
bool marksMissing(std::string_view text);

} // namespace epochscope
