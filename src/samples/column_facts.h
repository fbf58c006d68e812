#pragma once

#include "samples/data_settings.h"
#include "samples/dates.h"
#include "samples/table.h"

namespace epochscope {

/// What a column holds, and what is done with it.
struct ColumnFacts {
    /// Different values are counted no further than this.
    static constexpr std::size_t manyValues = 1000;

    std::string name;
    ColumnType type = ColumnType::Number;
    Role role = Role::Input;
    std::string remark; ///< Why it is left out, or what to beware of.
    std::size_t missing = 0;
    std::size_t distinct = 0;
    bool isWhole = true;
    std::optional<double> sentinel; ///< A code that seems to stand for "missing".
    bool keepsSentinel = false;
    bool naIsValue = false; ///< As among country codes.
    DateOrder order = DateOrder::DayFirst;
    std::optional<std::size_t> strayRow; ///< The first of a few words among numbers or dates.
    std::string range;                   ///< "0.1 to 2.5", or the commonest values.
    std::vector<std::uint32_t> histogram;

    [[nodiscard]] std::optional<double> missingCode() const {
        return keepsSentinel ? std::nullopt : sentinel;
    }
};

/// A column's cells as values of one type.
class Values {
public:
    Values(const Column& column, ColumnType type, DateOrder order, std::optional<double> missingCode,
           bool naIsValue = false);
    Values(const Column& column, const ColumnFacts& facts)
        : Values(column, facts.type, facts.order, facts.missingCode(), facts.naIsValue) {}

    /// The number or date. Nothing for a cell that is missing or cannot be read.
    [[nodiscard]] std::optional<double> operator[](std::size_t row) const {
        const double value = orNan(row);
        return std::isnan(value) ? std::nullopt : std::optional(value);
    }
    [[nodiscard]] double orNan(std::size_t row) const {
        const double number = m_column.numbers()[row];
        return std::isnan(number) ? m_ofWords[m_column.word(row)]
                                  : (number == m_missingCode || m_type == ColumnType::Date ? NAN : number);
    }
    [[nodiscard]] bool isMark(std::size_t word) const { return m_isMark[word]; }
    [[nodiscard]] bool isMissing(std::size_t row) const {
        const auto number = m_column.number(row);
        return number ? number == m_missingCode : m_isMark[m_column.word(row)];
    }

private:
    const Column& m_column;
    ColumnType m_type;
    double m_missingCode; ///< NaN if there is none.
    std::vector<double> m_ofWords;
    std::vector<bool> m_isMark;
};

/// Guesses the type unless `choice` names it. The role is left to the survey of the whole table.
ColumnFacts describeColumn(const Column& column, const ColumnChoice& choice);

} // namespace epochscope
