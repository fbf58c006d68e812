#pragma once

#include "samples/table.h"

#include <functional>

// Columns from formats that hold only numbers.
namespace epochscope {

struct NumberGrid {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::function<double(std::size_t row, std::size_t column)> at;
};

/// One column of class numbers from 0 if each row has a single 1 among 0s or -1s, else a column for each.
std::vector<Column> targetColumns(const NumberGrid& targets);

/// A table without a header. NaN is a missing value. Throws an InputError past a table's limits.
Table tableOf(const NumberGrid& inputs, std::vector<Column> targets);

} // namespace epochscope
