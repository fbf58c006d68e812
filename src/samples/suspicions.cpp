#include "samples/suspicions.h"

#include "network/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace epochscope {
namespace {

/// Enough rows to judge by.
constexpr std::size_t sampledRows = 5000;

std::uint64_t keyOf(const Column& column, std::size_t row) {
    const auto number = column.number(row);
    return number ? std::bit_cast<std::uint64_t>(*number + 0.0) : ~std::uint64_t{column.word(row)};
}

bool isNamedLikeAnIdentifier(const std::string& name) {
    const std::string lower = lowerCase(name);
    const bool endsInId = lower.ends_with("_id") || lower.ends_with(" id") || lower.ends_with(".id") ||
                          lower.ends_with("-id") || name.ends_with("Id") ||
                          (name.ends_with("ID") && name.size() > 2 && name[name.size() - 3] >= 'a');
    return endsInId || lower.empty() || lower == "id" || lower == "index" || lower == "unnamed: 0" ||
           lower == "rownumber" || lower == "no" || lower == "#";
}

std::string stemOf(const std::string& name) {
    const std::size_t end = name.find_last_not_of("0123456789");
    return end == std::string::npos || end + 1 == name.size() ? "" : lowerCase(name.substr(0, end + 1));
}

bool isLinearIn(const Values& xs, const Values& ys, std::size_t rows) {
    double count = 0, meanX = 0, meanY = 0, squaresX = 0, squaresY = 0, products = 0;
    for (std::size_t row = 0; row < rows; row += rows / sampledRows + 1) {
        if (const auto x = xs[row], y = ys[row]; x && y) {
            const double fromX = *x - meanX;
            const double fromY = *y - meanY;
            meanX += fromX / ++count;
            meanY += fromY / count;
            squaresX += fromX * (*x - meanX);
            squaresY += fromY * (*y - meanY);
            products += fromX * (*y - meanY);
        }
    }
    return count >= 20 && products * products > 0.999 * squaresX * squaresY;
}

/// Whether each value of `input` comes with one value of `target` only, and is seen often enough to tell.
bool determines(const Column& input, const Column& target) {
    std::map<std::uint64_t, std::uint64_t> targetOf;
    std::size_t seen = 0;
    for (std::size_t row = 0; row < input.size(); row += input.size() / sampledRows + 1, ++seen) {
        if (targetOf.try_emplace(keyOf(input, row), keyOf(target, row)).first->second != keyOf(target, row)) {
            return false;
        }
    }
    return seen >= 20 && seen >= 5 * targetOf.size();
}

std::size_t countChanges(const Column& column, std::size_t rows) {
    std::size_t changes = 0;
    for (std::size_t row = 1; row < rows; ++row) {
        changes += keyOf(column, row) != keyOf(column, row - 1) ? 1 : 0;
    }
    return changes;
}

} // namespace

bool isIdentifier(const Table& table, std::size_t column, const ColumnFacts& facts) {
    const Column& cells = table.columns[column];
    const bool isNamed = table.hasHeader && isNamedLikeAnIdentifier(facts.name);
    if (!facts.isWhole || facts.type == ColumnType::Date || table.columns.size() <= 2 ||
        table.declaredTargets > 0 || (!isNamed && column > 0)) {
        return false;
    }
    const std::size_t rows = std::min<std::size_t>(table.rows(), sampledRows);
    std::set<std::uint64_t> different;
    std::size_t counting = 1;
    std::size_t large = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        different.insert(keyOf(cells, row));
        const double value = cells.number(row).value_or(0);
        counting += row > 0 && value == cells.number(row - 1).value_or(value) + 1 ? 1 : 0;
        large += value >= 10'000 ? 1 : 0;
    }
    if (isNamed) {
        // A few values that many rows share, such as those of store_id, are a category.
        return different.size() * 10 >= rows * 9 || different.size() > 30;
    }
    const bool countsFromTheStart = counting == rows && cells.number(0).value_or(2) <= 1;
    return rows >= 20 &&
           (countsFromTheStart || (!table.hasHeader && large == rows && different.size() * 10 >= rows * 9));
}

bool isSiblingOfTarget(const Survey& survey, std::size_t column) {
    const std::string stem = stemOf(survey.columns[column].name);
    const auto isKin = [&](const ColumnFacts& other) { return stemOf(other.name) == stem; };
    return !stem.empty() && isKin(survey.columns[survey.targets.front()]) &&
           !isKin(survey.columns[survey.columns.size() / 2 - 1]) &&
           static_cast<std::size_t>(std::ranges::count_if(survey.columns, isKin)) * 2 <=
               survey.columns.size();
}

bool givesTargetAway(const Table& table, const Survey& survey, std::size_t column) {
    const std::size_t target = survey.targets.front();
    if (survey.columns.size() <= 2) {
        return false;
    }
    return survey.classifies
               ? determines(table.columns[column], table.columns[target])
               : isLinearIn(Values(table.columns[column], survey.columns[column]),
                            Values(table.columns[target], survey.columns[target]), table.rows());
}

std::vector<std::size_t> findClock(const Table& table, const Survey& survey, bool evenUnsorted) {
    std::optional<std::size_t> date;
    std::optional<std::size_t> time;
    for (std::size_t column = 0; column < survey.columns.size(); ++column) {
        const ColumnFacts& facts = survey.columns[column];
        const std::string name = lowerCase(facts.name);
        const bool isStamp =
            facts.type == ColumnType::Number && (name == "timestamp" || name == "date" || name == "datetime");
        if (facts.role == Role::Target || (facts.type != ColumnType::Date && !isStamp)) {
            continue;
        }
        const Values values(table.columns[column], facts);
        std::size_t rises = 0;
        std::size_t falls = 0;
        bool isTimeOfDay = !isStamp;
        for (std::size_t row = 1; row < table.rows(); ++row) {
            const double step = values[row] && values[row - 1] ? *values[row] - *values[row - 1] : 0;
            rises += step > 0 ? 1 : 0;
            falls += step < 0 ? 1 : 0;
            isTimeOfDay = isTimeOfDay && std::abs(values[row].value_or(0)) <= 1;
        }
        // Several series one below the other each start again once.
        const bool isSorted = rises + falls >= 5 && std::min(rises, falls) * 10 <= rises + falls;
        if (!date && (evenUnsorted || isSorted) && !isTimeOfDay) {
            date = column;
        }
        time = !time && isTimeOfDay ? column : time;
    }
    if (!date) {
        return {};
    }
    return time ? std::vector{*date, *time} : std::vector{*date};
}

std::vector<std::size_t> findConfiguration(const Table& table, const Survey& survey) {
    const std::size_t rows = std::min<std::size_t>(table.rows(), sampledRows);
    const auto inputs = survey.withRole(Role::Input);
    for (const std::size_t column : survey.withRole(Role::Ignored)) {
        const ColumnFacts& facts = survey.columns[column];
        if (table.hasHeader && isNamedLikeAnIdentifier(facts.name) && facts.distinct >= 5 &&
            facts.distinct * 2 <= std::min(rows, 2 * ColumnFacts::manyValues)) {
            return {column};
        }
    }
    std::vector<std::size_t> steady;
    std::ranges::copy_if(inputs, std::back_inserter(steady), [&](std::size_t column) {
        return countChanges(table.columns[column], rows) * 6 <= rows;
    });
    if (steady.size() == inputs.size() || steady.size() * 3 < inputs.size() * 2) {
        return {};
    }
    const auto hashes = hashRows(table, steady);
    const std::size_t groups =
        std::set(hashes.begin(), hashes.begin() + static_cast<std::ptrdiff_t>(rows)).size();
    return groups >= 5 && groups * 4 <= rows ? steady : std::vector<std::size_t>{};
}

std::vector<std::uint64_t> hashRows(const Table& table, const std::vector<std::size_t>& columns) {
    std::vector<std::uint64_t> hashes(table.rows(), 1);
    for (const std::size_t column : columns) {
        for (std::size_t row = 0; row < hashes.size(); ++row) {
            const std::array<std::uint64_t, 2> pair{hashes[row], keyOf(table.columns[column], row)};
            hashes[row] =
                std::hash<std::string_view>{}({reinterpret_cast<const char*>(pair.data()), sizeof pair});
        }
    }
    return hashes;
}

} // namespace epochscope
