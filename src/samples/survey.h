#pragma once

#include "samples/column_facts.h"

namespace epochscope {

/// Every guess about a table, with the user's choices over them.
struct Survey {
    std::uint32_t rows = 0;
    std::vector<ColumnFacts> columns;
    std::vector<std::size_t> targets; ///< In the order of the network's outputs.
    bool classifies = false;
    std::vector<std::size_t> groups;
    SplitRule split = SplitRule::Random; ///< Never Automatic.
    std::vector<std::size_t>
        clock; ///< The columns whose sum orders the rows in time. None means their own order.
    std::vector<std::size_t>
        configuration; ///< Columns that stay the same for runs of rows, and might be a group.

    [[nodiscard]] std::vector<std::size_t> withRole(Role role) const;
    /// What settings call a column: its name, or else its number.
    [[nodiscard]] std::string keyOf(std::size_t column) const {
        return columns.at(column).name.empty() ? std::to_string(column + 1) : columns[column].name;
    }
    /// A sentence for each thing that was decided for the user or that they should know.
    [[nodiscard]] std::vector<std::string> notes() const;
};

/// Throws an InputError if the settings name a column that is not there.
Survey surveyTable(const Table& table, const DataSettings& settings);

} // namespace epochscope
