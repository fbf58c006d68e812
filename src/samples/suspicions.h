#pragma once

#include "samples/survey.h"

// Signs that a column, or a plain random split, would flatter a model.
namespace epochscope {

bool isIdentifier(const Table& table, std::size_t column, const ColumnFacts& facts);
/// Such as Y1 beside the target Y2, where the inputs are called something else.
bool isSiblingOfTarget(const Survey& survey, std::size_t column);
bool givesTargetAway(const Table& table, const Survey& survey, std::size_t column);

/// A column of dates by which the rows are sorted, and one with the time of day if it has none.
std::vector<std::size_t> findClock(const Table& table, const Survey& survey, bool evenUnsorted);
/// The inputs that stay the same while others are varied, or a column that names who a row is about.
std::vector<std::size_t> findConfiguration(const Table& table, const Survey& survey);

/// For each row a number that is the same where these columns are.
std::vector<std::uint64_t> hashRows(const Table& table, const std::vector<std::size_t>& columns);

} // namespace epochscope
