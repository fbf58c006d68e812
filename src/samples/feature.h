#pragma once

#include "samples/column_facts.h"
#include "samples/samples.h"

#include <array>

namespace epochscope {

/// A column, and how its values become numbers for a network.
struct Feature {
    std::string name;
    unsigned position = 0; ///< Among the columns of the training table, from 0.
    double mean = 0;
    double deviation = 1;
    ColumnType type = ColumnType::Number;
    std::optional<double> missingCode = {};
    bool flagsMissing = false;  ///< A further input tells where the mean was filled in.
    bool forgivesWords = false; ///< Whether what cannot be read counts as missing, rather than as a mistake.
    std::vector<double> range = {}; ///< The least and the greatest in training.
    std::vector<double> edges = {}; ///< Between each two, a further input rises from -0.5 to 0.5.
    std::vector<std::string> categories = {};
    DateOrder order = DateOrder::DayFirst;
    std::vector<double> periods = {}; ///< In days. Each adds a sine and a cosine.

    [[nodiscard]] float encode(double value) const { return static_cast<float>((value - mean) / deviation); }
    [[nodiscard]] double decode(float value) const { return value * deviation + mean; }
    /// A number beyond these is far outside the training values.
    [[nodiscard]] std::array<double, 2> usualRange() const;
    /// The inputs that it makes.
    [[nodiscard]] unsigned width() const;

    bool operator==(const Feature&) const = default;
};

/// Learns from `rows` alone. Numbers are cut into at most `bins` ranges.
Feature fitFeature(const Table& table, std::size_t column, const ColumnFacts& facts, const Rows& rows,
                   unsigned bins);

/// Writes each row's inputs, `stride` floats apart, and adds a remark on what training never saw.
/// Throws an InputError that names a cell which cannot be read.
void encodeFeature(const Feature& feature, const Table& table, std::size_t column, float* first,
                   std::size_t stride, std::vector<std::string>& remarks);

/// The message for a cell that is neither a number or date nor missing.
std::string cellMistake(const Table& table, std::size_t row, std::size_t column, ColumnType type);

} // namespace epochscope
