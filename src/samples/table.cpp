#include "samples/table.h"

#include "network/input_error.h"
#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace epochscope {

namespace {

/// A word is a NaN that carries its number.
constexpr std::uint64_t wordMark = 0x7ff8ULL << 48U;

/// As postal codes and part numbers are.
bool isPadded(std::string_view text) {
    return text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
}

/// Whether printing the number is sure to give `text` again.
bool isPlainSpelling(std::string_view text, double number) {
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    bool hasPoint = false;
    for (const char c : text) {
        if (c != '.' && (c < '0' || c > '9')) {
            return false;
        }
        hasPoint = hasPoint || c == '.';
    }
    const double size = std::abs(number);
    // A point in a whole number may also part its thousands.
    return text.size() <= 15 && !text.starts_with('.') && !isPadded(text) &&
           (!hasPoint || (text.back() != '0' && size >= 1e-4 && size != std::floor(size)));
}

} // namespace

double Column::cellFor(std::string_view word) {
    const std::size_t hash = std::hash<std::string_view>{}(word);
    auto [found, end] = m_wordsByHash.equal_range(hash);
    found = std::find_if(found, end, [&](const auto& entry) { return m_words[entry.second] == word; });
    if (found == end) {
        found = m_wordsByHash.emplace(hash, static_cast<std::uint32_t>(m_words.size()));
        m_words.emplace_back(word);
    }
    return std::bit_cast<double>(wordMark | found->second);
}

void Column::append(std::string_view text, double number) {
    m_cells.push_back(std::isnan(number) ? cellFor(text) : number);
    // How a label was first written is how it is shown.
    constexpr std::size_t firstRows = 50;
    if (!std::isnan(number) && !text.empty() && hasRoomFor(text) &&
        (m_cells.size() <= firstRows || !isPlainSpelling(text, number))) {
        m_spellings.try_emplace(number, text);
    }
}

bool Column::hasRoomFor(std::string_view spelling) const {
    // Measurements soon fill the room, and then cost nothing.
    return std::max(m_spellings.size(), m_spellingsBefore) < (isPadded(spelling) ? 100'000 : 256);
}

Column Column::sequel() const {
    Column empty;
    empty.m_spellingsBefore = m_spellings.size();
    return empty;
}

void Column::append(Column&& rest) {
    Column taken = std::move(rest);
    std::vector<double> cells(taken.m_words.size());
    std::ranges::transform(taken.m_words, cells.begin(),
                           [&](const std::string& word) { return cellFor(word); });
    for (std::size_t row = 0; row < taken.size() && !cells.empty(); ++row) {
        taken.m_cells[row] = taken.number(row) ? taken.m_cells[row] : cells[taken.word(row)];
    }
    m_cells.insert(m_cells.end(), taken.m_cells.begin(), taken.m_cells.end());
    for (auto& [number, spelling] : taken.m_spellings) {
        if (hasRoomFor(spelling)) {
            m_spellings.try_emplace(number, std::move(spelling));
        }
    }
}

std::uint32_t Column::word(std::size_t row) const {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(m_cells[row]));
}

std::string Column::text(std::size_t row) const {
    if (!number(row)) {
        return m_words[word(row)];
    }
    const auto spelling = m_spellings.find(m_cells[row]);
    return spelling == m_spellings.end() ? fmt::format("{}", m_cells[row]) : spelling->second;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end()) {
        found = std::ranges::find(columns, lowerCase(trimmed(name)),
                                  [](const Column& column) { return lowerCase(column.name); });
    }
    return found == columns.end() ? std::nullopt
                                  : std::optional(static_cast<std::size_t>(found - columns.begin()));
}

std::string Table::listNames() const {
    constexpr std::size_t shown = 30;
    std::string list;
    for (std::size_t i = 0; i < std::min(columns.size(), shown); ++i) {
        list += (i == 0 ? "" : ", ") + epochscope::quoted(columns[i].name);
    }
    return columns.size() > shown ? list + ", …" : list;
}

std::string Table::place(std::size_t row, std::size_t column) const {
    // A case that was typed into a form is on no line.
    if (lines[row] == 0) {
        return epochscope::quoted(columns[column].name);
    }
    return fmt::format("Line {}, column {}{}", lines[row], column + 1,
                       hasHeader ? " (" + epochscope::quoted(columns[column].name) + ")" : "");
}

std::size_t Table::require(const std::string& nameOrNumber, const std::string& field) const {
    if (const auto named = find(nameOrNumber)) {
        return *named;
    }
    if (const auto number = parseWhole(trimmed(nameOrNumber));
        number && *number >= 1 && *number <= columns.size()) {
        return *number - 1;
    }
    throw InputError(fmt::format("There is no column {}. Give a number from 1 to {}{}.",
                                 epochscope::quoted(nameOrNumber), columns.size(),
                                 hasHeader ? " or one of " + listNames() : " (the file has no header)"),
                     field);
}

bool marksMissing(std::string_view text) {
    return text.size() <= 7 && std::ranges::find(missingMarks, lowerCase(text)) != missingMarks.end();
}

} // namespace epochscope
