#include "samples/class_index.h"

#include "network/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace epochscope {
namespace {

/// The value of a label that `collect` kept, whichever decimal mark its file had.
std::optional<double> valueOf(std::string label) {
    std::ranges::replace(label, ',', '.');
    double value = 0;
    const char* end = label.data() + label.size();
    const auto parsed = std::from_chars(label.data() + (label.starts_with('+') ? 1 : 0), end, value);
    return parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(value) ? std::optional(value)
                                                                                 : std::nullopt;
}

} // namespace

ClassIndex::ClassIndex(const std::vector<std::string>& classes) {
    for (std::uint32_t i = 0; i < classes.size(); ++i) {
        m_byText.emplace(classes[i], i);
        if (const auto value = valueOf(classes[i])) {
            m_byValue.emplace(*value, i);
        }
    }
    for (std::uint32_t i = 0; i < classes.size(); ++i) {
        m_byText.emplace(lowerCase(classes[i]), i);
    }
}

std::optional<std::vector<std::string>> ClassIndex::collect(const Column& column, const Rows& rows,
                                                            std::size_t most) {
    std::map<double, std::uint32_t> numbers;
    std::set<std::string_view> words;
    for (const std::uint32_t row : rows) {
        if (const auto number = column.number(row)) {
            numbers.emplace(*number, row);
        } else {
            words.insert(column.words()[column.word(row)]);
        }
        if (numbers.size() + words.size() > most) {
            return std::nullopt;
        }
    }
    std::vector<std::string> classes;
    classes.reserve(numbers.size() + words.size());
    for (const auto& [value, row] : numbers) {
        classes.push_back(column.text(row));
    }
    classes.insert(classes.end(), words.begin(), words.end());
    return classes;
}

Rows ClassIndex::indicesOf(const Column& column) const {
    const auto lookUp = [](const auto& map, const auto& key) {
        const auto found = map.find(key);
        return found == map.end() ? none : found->second;
    };
    Rows ofWords(column.words().size());
    std::ranges::transform(column.words(), ofWords.begin(), [&](const std::string& word) {
        return lookUp(m_byText, m_byText.contains(word) ? word : lowerCase(word));
    });
    Rows indices(column.size());
    for (std::size_t row = 0; row < indices.size(); ++row) {
        const auto number = column.number(row);
        indices[row] = number ? lookUp(m_byValue, *number) : ofWords[column.word(row)];
        indices[row] = number && indices[row] == none ? lookUp(m_byText, column.text(row)) : indices[row];
    }
    return indices;
}

} // namespace epochscope
