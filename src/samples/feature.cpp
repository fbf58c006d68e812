#include "samples/feature.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/class_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace epochscope {
namespace {

constexpr std::size_t maxCategories = 200;

/// Counts the cells of one sort that deserve a word, and names the first.
class Oddities {
public:
    Oddities(const Table& table, std::size_t column, const char* what)
        : m_table(table), m_column(column), m_what(what) {}

    void add(std::size_t row) { m_first = m_count++ == 0 ? row : m_first; }

    void report(std::vector<std::string>& remarks) const {
        if (m_count > 0) {
            remarks.push_back(fmt::format("{} holds {}, {}{}.", m_table.place(m_first, m_column),
                                          epochscope::quoted(m_table.columns[m_column].text(m_first)), m_what,
                                          m_count > 1 ? fmt::format(" ({} such cells)", m_count) : ""));
        }
    }

private:
    const Table& m_table;
    std::size_t m_column;
    const char* m_what;
    std::size_t m_count = 0;
    std::size_t m_first = 0;
};

/// A constant keeps a deviation of 1. Values are taken from the first, so large offsets lose nothing.
void fitScale(Feature& feature, const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    double offset = 0;
    for (const double value : values) {
        offset += (value - values.front()) / count;
    }
    feature.mean = values.front() + offset;
    double length = 0;
    for (const double value : values) {
        length = std::hypot(length, value - feature.mean);
    }
    feature.deviation = length > 0 ? length / std::sqrt(count) : 1;
    const auto [low, high] = std::ranges::minmax(values);
    feature.range = {low, high};
}

std::vector<double> quantilesOf(std::vector<double> values, unsigned bins) {
    std::ranges::sort(values);
    std::vector<double> edges(bins + 1);
    for (std::size_t i = 0; i <= bins; ++i) {
        edges[i] = values[i * (values.size() - 1) / bins];
    }
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges.size() > 2 ? edges : std::vector<double>{};
}

std::vector<double> periodsOf(const std::vector<double>& days, double span) {
    std::vector<double> periods;
    if (std::ranges::any_of(days, [](double day) { return day != std::floor(day); })) {
        periods.insert(periods.end(), {1, 0.5});
    }
    if (span >= 14) {
        periods.insert(periods.end(), {7, 3.5});
    }
    if (span >= 365) {
        periods.push_back(365.2425);
    }
    return periods;
}

std::vector<std::string> commonestOf(const Column& column, const Values& values, const Rows& rows) {
    Rows filled;
    std::ranges::copy_if(rows, std::back_inserter(filled),
                         [&](std::uint32_t row) { return !values.isMissing(row); });
    const auto all = ClassIndex::collect(column, filled, SIZE_MAX).value();
    const auto indices = ClassIndex(all).indicesOf(column);
    std::vector<std::pair<std::int64_t, std::size_t>> byCount(all.size());
    for (const std::uint32_t row : filled) {
        byCount[indices[row]] = {byCount[indices[row]].first - 1, indices[row]};
    }
    std::ranges::sort(byCount);
    std::vector<std::string> kept(std::min(all.size(), maxCategories));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        kept[i] = all[byCount[i].second];
    }
    return kept;
}

void encodeValue(const Feature& feature, double value, float* inputs) {
    // A date after the training period is no reason to continue a trend without end.
    *inputs++ = feature.encode(
        feature.type == ColumnType::Date ? std::clamp(value, feature.range[0], feature.range[1]) : value);
    for (std::size_t i = 1; i < feature.edges.size(); ++i) {
        const double share = (value - feature.edges[i - 1]) / (feature.edges[i] - feature.edges[i - 1]);
        *inputs++ = static_cast<float>(std::clamp(share, 0.0, 1.0) - 0.5);
    }
    for (const double period : feature.periods) {
        const double angle = 2 * std::numbers::pi * std::fmod(value, period) / period;
        *inputs++ = static_cast<float>(std::sin(angle));
        *inputs++ = static_cast<float>(std::cos(angle));
    }
}

} // namespace

std::array<double, 2> Feature::usualRange() const {
    if (range.empty() || type == ColumnType::Date) {
        return {-HUGE_VAL, HUGE_VAL};
    }
    const double margin = (range[1] - range[0]) / 2;
    return {range[0] - margin, range[1] + margin};
}

unsigned Feature::width() const {
    const std::size_t ofValue =
        isWordy(type) ? categories.size() : std::max<std::size_t>(edges.size(), 1) + 2 * periods.size();
    return static_cast<unsigned>(ofValue) + (flagsMissing ? 1 : 0);
}

Feature fitFeature(const Table& table, std::size_t column, const ColumnFacts& facts, const Rows& rows,
                   unsigned bins) {
    const Values values(table.columns[column], facts);
    Feature feature{.name = facts.name,
                    .position = static_cast<unsigned>(column),
                    .type = facts.type,
                    .missingCode = facts.missingCode(),
                    .order = facts.order};
    if (isWordy(facts.type)) {
        feature.categories = commonestOf(table.columns[column], values, rows);
        feature.flagsMissing =
            std::ranges::any_of(rows, [&](std::uint32_t row) { return values.isMissing(row); });
        return feature;
    }
    if (facts.strayRow) {
        throw InputError(cellMistake(table, *facts.strayRow, column, facts.type));
    }
    std::vector<double> present;
    for (const std::uint32_t row : rows) {
        if (const auto value = values[row]) {
            present.push_back(*value);
        }
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        feature.forgivesWords = feature.forgivesWords || (!values[row] && !values.isMissing(row));
    }
    feature.flagsMissing = present.size() < rows.size();
    present.resize(std::max<std::size_t>(present.size(), 1));
    fitScale(feature, present);
    if (facts.type == ColumnType::Date) {
        feature.periods = periodsOf(present, feature.range[1] - feature.range[0]);
    } else if (bins > 1) {
        feature.edges = quantilesOf(std::move(present), bins);
    }
    return feature;
}

void encodeFeature(const Feature& feature, const Table& table, std::size_t column, float* first,
                   std::size_t stride, std::vector<std::string>& remarks) {
    const Values values(table.columns[column], feature.type, feature.order, feature.missingCode);
    const auto indices =
        isWordy(feature.type) ? ClassIndex(feature.categories).indicesOf(table.columns[column]) : Rows();
    const auto usual = feature.usualRange();
    Oddities unseen(table, column, "a category that training did not have or was too rare in it");
    Oddities far(table, column, "which is far outside the training values");
    Oddities gaps(table, column, "no value, which the network has no input for, so a neutral one stands in");
    for (std::size_t row = 0; row < table.rows(); ++row) {
        float* inputs = first + row * stride;
        if (!indices.empty() && indices[row] != ClassIndex::none) {
            inputs[indices[row]] = 1;
        } else if (const auto value = values[row]; value && indices.empty()) {
            encodeValue(feature, *value, inputs);
            if (!std::isfinite(*inputs)) {
                throw InputError(table.place(row, column) +
                                 " is too large beside the training values. Correct it, or remove the row.");
            }
            if (*value < usual[0] || *value > usual[1]) {
                far.add(row);
            }
        } else if (!values.isMissing(row) && !feature.forgivesWords) {
            if (!isWordy(feature.type)) {
                throw InputError(cellMistake(table, row, column, feature.type));
            }
            unseen.add(row);
        } else if (feature.flagsMissing) {
            inputs[feature.width() - 1] = 1;
        } else {
            gaps.add(row);
        }
    }
    for (const Oddities& oddities : {unseen, far, gaps}) {
        oddities.report(remarks);
    }
}

std::string cellMistake(const Table& table, std::size_t row, std::size_t column, ColumnType type) {
    return fmt::format("{} holds {}, which is not a {}. Correct it, or leave the cell empty.",
                       table.place(row, column), epochscope::quoted(table.columns[column].text(row)),
                       type == ColumnType::Date ? "date" : "plain number");
}

} // namespace epochscope
