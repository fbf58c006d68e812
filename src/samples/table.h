#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace epochscope {

/// Cells of eight bytes each: a number, or which of the column's different words it is.
class Column {
public:
    /// `number` is NaN for a word.
    void append(std::string_view text, double number = NAN);
    /// An empty column for rows that will be appended to this one.
    [[nodiscard]] Column sequel() const;
    void append(Column&& rest);
    void dropLast() { m_cells.pop_back(); }
    void reserve(std::size_t rows) { m_cells.reserve(rows); }

    [[nodiscard]] std::size_t size() const { return m_cells.size(); }
    [[nodiscard]] std::optional<double> number(std::size_t row) const {
        return std::isnan(m_cells[row]) ? std::nullopt : std::optional(m_cells[row]);
    }
    /// Each cell's number, or some NaN.
    [[nodiscard]] std::span<const double> numbers() const { return m_cells; }
    /// For a cell that is no number, its place among `words`.
    [[nodiscard]] std::uint32_t word(std::size_t row) const;
    [[nodiscard]] const std::vector<std::string>& words() const { return m_words; }
    /// The cell as it was written.
    [[nodiscard]] std::string text(std::size_t row) const;

    std::string name;

private:
    double cellFor(std::string_view word);
    [[nodiscard]] bool hasRoomFor(std::string_view spelling) const;

    std::vector<double> m_cells;
    std::vector<std::string> m_words;
    std::unordered_multimap<std::size_t, std::uint32_t> m_wordsByHash;
    std::map<double, std::string> m_spellings; ///< Only as many as labels might need.
    std::size_t m_spellingsBefore = 0;         ///< In the column that this is a sequel to.
};

struct Table {
    bool hasHeader = true;
    std::vector<Column> columns;
    std::vector<std::uint32_t> lines; ///< Each row's line in its file, for messages.
    unsigned declaredTargets = 0;     ///< The last columns, if the format says that they are targets.

    [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(lines.size()); }

    /// The column with this name: exactly if there is one, else in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// The same, or by its number from 1. Throws an InputError about `field` if there is none.
    [[nodiscard]] std::size_t require(const std::string& nameOrNumber, const std::string& field) const;
    /// The columns' names, quoted, for a message.
    [[nodiscard]] std::string listNames() const;
    /// `Line 7, column 2 ("width")`.
    [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;
};

/// The usual ways to write "no value", in any case.
constexpr std::array<std::string_view, 14> missingMarks{
    "", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#div/0!", "#value!"};
bool marksMissing(std::string_view text);

} // namespace epochscope
