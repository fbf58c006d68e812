#include "samples/column_facts.h"

#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>
#include <utility>

namespace epochscope {
namespace {

constexpr std::size_t bars = 16;

struct Census {
    std::size_t numbers = 0;
    std::size_t words = 0; ///< Cells, without marks of a missing value.
    std::unordered_set<double> distinctNumbers;
    std::vector<std::size_t> cellsOfWord;
    std::size_t distinctWords = 0;
    bool isWhole = true;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
};

Census takeCensus(const Column& column, bool naIsValue) {
    Census census;
    census.cellsOfWord.resize(column.words().size());
    for (std::size_t row = 0; row < column.size(); ++row) {
        const double number = column.numbers()[row];
        if (std::isnan(number)) {
            ++census.cellsOfWord[column.word(row)];
            continue;
        }
        ++census.numbers;
        census.isWhole = census.isWhole && number == std::floor(number);
        if (number < census.lowest || number > census.highest) {
            census.lowest = std::min(census.lowest, number);
            census.highest = std::max(census.highest, number);
        }
        if (census.distinctNumbers.size() <= ColumnFacts::manyValues) {
            census.distinctNumbers.insert(number);
        }
    }
    const Values values(column, ColumnType::Category, {}, {}, naIsValue);
    for (std::size_t word = 0; word < column.words().size(); ++word) {
        census.cellsOfWord[word] *= values.isMark(word) ? 0 : 1;
        census.words += census.cellsOfWord[word];
        census.distinctWords += census.cellsOfWord[word] > 0 ? 1 : 0;
    }
    return census;
}

bool hasCountryCodes(const Column& column) {
    std::size_t codes = 0;
    std::size_t others = 0;
    for (const std::string& word : column.words()) {
        const bool isCode =
            word.size() == 2 && std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
        (isCode ? codes : others) += marksMissing(word) ? 0 : 1;
    }
    return codes > others;
}

/// The cells that are dates in this order, and the days that lie between neighbouring ones.
std::pair<std::size_t, double> readAsDates(const Column& column, DateOrder order) {
    const Values values(column, ColumnType::Date, order, {});
    std::size_t dates = 0;
    double travel = 0;
    std::optional<double> last;
    for (std::size_t row = 0; row < column.size(); ++row) {
        if (const auto date = values[row]) {
            ++dates;
            travel += std::abs(*date - last.value_or(*date));
            last = date;
        }
    }
    return {dates, travel};
}

/// Returns how many cells are dates.
std::size_t chooseDateOrder(const Column& column, ColumnFacts& facts) {
    const auto isDate = [](const std::string& word) {
        return parseDate(word, DateOrder::DayFirst) || parseDate(word, DateOrder::MonthFirst);
    };
    if (std::ranges::none_of(std::span(column.words()).first(std::min<std::size_t>(column.words().size(), 8)),
                             isDate)) {
        return 0;
    }
    const auto [dayFirst, dayTravel] = readAsDates(column, DateOrder::DayFirst);
    const auto [monthFirst, monthTravel] = readAsDates(column, DateOrder::MonthFirst);
    facts.order = std::pair(monthFirst, -monthTravel) > std::pair(dayFirst, -dayTravel)
                      ? DateOrder::MonthFirst
                      : DateOrder::DayFirst;
    if (dayFirst == monthFirst && dayTravel != monthTravel) {
        facts.remark = fmt::format("Its dates could be read both ways, and are taken to have the {} first. "
                                   "Write them like 2024-12-31 to be sure.",
                                   facts.order == DateOrder::DayFirst ? "day" : "month");
    }
    return std::max(dayFirst, monthFirst);
}

ColumnType guessType(const Census& census, std::size_t dates) {
    const std::size_t filled = census.numbers + census.words;
    const std::size_t distinct = census.distinctWords + census.distinctNumbers.size();
    // A few words among many different numbers are slips.
    if (census.words == 0 || (census.words * 20 <= filled && census.distinctNumbers.size() > 12)) {
        return ColumnType::Number;
    }
    if (dates * 20 > filled * 19) {
        return ColumnType::Date;
    }
    return distinct > ColumnFacts::manyValues || (distinct > 12 && distinct * 2 > filled)
               ? ColumnType::Text
               : ColumnType::Category;
}

/// A value such as -200, -999 or 9999 that is repeated, far from all others.
std::optional<double> findSentinel(const Column& column, const Census& census) {
    constexpr std::array codes{-99.,    -100.,    -200.,  -500.,   -999., -1000., -9999.,
                               -99999., -999999., -99.9,  -999.9,  -9.99, -99.99, -32768.,
                               999.,    9999.,    99999., 999999., 999.9, 9999.9};
    for (const double code : {census.lowest, census.highest}) {
        if (std::ranges::count(codes, code) == 0 || census.distinctNumbers.size() < 3) {
            continue;
        }
        std::size_t repeats = 0;
        bool standsApart = true;
        for (std::size_t row = 0; row < column.size(); ++row) {
            const double value = column.number(row).value_or(0);
            repeats += value == code ? 1 : 0;
            standsApart = standsApart && (value == code || value / code < 0.3);
        }
        if (repeats >= 2 && standsApart) {
            return code;
        }
    }
    return std::nullopt;
}

void describeScale(const Column& column, const Values& values, ColumnFacts& facts) {
    std::optional<std::size_t> lowest;
    std::size_t highest = 0;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t row = 0; row < column.size(); ++row) {
        const double value = values.orNan(row);
        if (value < low || value > high) {
            lowest = value < std::exchange(low, std::min(low, value)) ? row : lowest;
            highest = value > std::exchange(high, std::max(high, value)) ? row : highest;
        } else if (std::isnan(value)) {
            ++facts.missing;
            facts.strayRow = facts.strayRow || values.isMissing(row) ? facts.strayRow : row;
        }
    }
    if (!lowest) {
        return;
    }
    facts.range = column.text(*lowest) + " to " + column.text(highest);
    // Halves, since the whole span may overflow.
    const double span = high / 2 - low / 2;
    facts.histogram.resize(facts.isWhole && span < bars / 2.0 && facts.type == ColumnType::Number
                               ? static_cast<std::size_t>(2 * span) + 1
                               : bars);
    const auto count = static_cast<double>(facts.histogram.size());
    const double barsPerUnit = std::isfinite(count / span) ? count / span : 0;
    for (std::size_t row = 0; row < column.size(); ++row) {
        if (const double value = values.orNan(row); !std::isnan(value)) {
            ++facts.histogram[static_cast<int>(std::min((value / 2 - low / 2) * barsPerUnit, count - 1))];
        }
    }
}

/// They may be one category mistyped, or two such as the genotypes Aa and AA, so only their owner can say.
std::string remarkOnLookalikes(const Column& column) {
    std::map<std::string, const std::string*> seen;
    for (const std::string& word : column.words()) {
        const auto [first, isNew] =
            seen.emplace(lowerCase(word.substr(0, word.find_last_not_of('.') + 1)), &word);
        if (!isNew && !marksMissing(word) && !marksMissing(*first->second)) {
            return fmt::format("{} and {} count as different. If they are the same, write them alike.",
                               epochscope::quoted(*first->second), epochscope::quoted(word));
        }
    }
    return {};
}

void describeWords(const Column& column, const Census& census, ColumnFacts& facts) {
    facts.missing = column.size() - census.numbers - census.words;
    std::vector<std::pair<std::size_t, std::string>> counted;
    std::map<double, std::size_t> places;
    for (std::size_t row = 0; row < column.size() && census.numbers > 0; ++row) {
        if (const auto number = column.number(row); number && census.distinctNumbers.contains(*number)) {
            const auto [place, isNew] = places.try_emplace(*number, counted.size());
            ++(isNew ? counted.emplace_back(0, column.text(row)) : counted[place->second]).first;
        }
    }
    for (std::size_t word = 0; word < std::min(column.words().size(), ColumnFacts::manyValues); ++word) {
        if (census.cellsOfWord[word] > 0) {
            counted.emplace_back(census.cellsOfWord[word], column.words()[word]);
        }
    }
    std::ranges::stable_sort(counted, std::greater{}, [](const auto& item) { return item.first; });
    for (std::size_t i = 0; i < std::min(counted.size(), bars); ++i) {
        facts.histogram.push_back(static_cast<std::uint32_t>(counted[i].first));
        facts.range += i < 3 ? (i > 0 ? ", " : "") + counted[i].second.substr(0, 200) : (i == 3 ? ", …" : "");
    }
}

} // namespace

Values::Values(const Column& column, ColumnType type, DateOrder order, std::optional<double> missingCode,
               bool naIsValue)
    : m_column(column), m_type(type), m_missingCode(missingCode.value_or(NAN)) {
    for (const std::string& word : column.words()) {
        m_isMark.push_back(marksMissing(word) && !(naIsValue && word == "NA"));
        m_ofWords.push_back(type == ColumnType::Date ? parseDate(word, order).value_or(NAN) : NAN);
    }
}

ColumnFacts describeColumn(const Column& column, const ColumnChoice& choice) {
    ColumnFacts facts;
    facts.name = column.name;
    facts.naIsValue = hasCountryCodes(column);
    const Census census = takeCensus(column, facts.naIsValue);
    facts.isWhole = census.isWhole;
    facts.distinct =
        std::min(census.distinctWords + census.distinctNumbers.size(), ColumnFacts::manyValues + 1);
    facts.type = choice.type.value_or(guessType(census, chooseDateOrder(column, facts)));
    if (isWordy(facts.type)) {
        describeWords(column, census, facts);
        facts.remark = facts.type == ColumnType::Category ? remarkOnLookalikes(column) : "";
        // Mostly numbers, or too many different ones for categories: they may only be written oddly.
        const bool wouldBeNumbers =
            facts.type == ColumnType::Text ? census.numbers > 0 : census.words * 20 <= census.numbers;
        if (const auto word =
                std::ranges::find_if(census.cellsOfWord, [](std::size_t cells) { return cells > 0; });
            wouldBeNumbers && !choice.type && word != census.cellsOfWord.end()) {
            facts.remark = fmt::format("It is not read as numbers because of cells such as {}.",
                                       epochscope::quoted(column.words()[word - census.cellsOfWord.begin()]));
        }
        return facts;
    }
    if (facts.type == ColumnType::Number) {
        facts.sentinel = findSentinel(column, census);
        facts.keepsSentinel = choice.keepsSentinel;
    }
    describeScale(column, Values(column, facts), facts);
    if (choice.type) {
        facts.strayRow.reset();
    }
    return facts;
}

} // namespace epochscope
