#include "samples/class_index.h"

#include <fmt/core.h>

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
}

std::optional<std::vector<std::string>> ClassIndex::collect(const Column& column, std::size_t rows,
                                                            std::size_t most) {
    std::map<double, std::string_view> numbers;
    std::set<std::string_view> words;
    for (std::size_t row = 0; row < rows; ++row) {
        if (const auto number = column.number(row)) {
            numbers.emplace(*number, column.text(row));
        } else {
            words.insert(column.text(row));
        }
        if (numbers.size() + words.size() > most) {
            return std::nullopt;
        }
    }
    std::vector<std::string> classes;
    classes.reserve(numbers.size() + words.size());
    for (const auto& [value, text] : numbers) {
        classes.push_back(text.empty() ? fmt::format("{}", value) : std::string(text));
    }
    classes.insert(classes.end(), words.begin(), words.end());
    return classes;
}

std::optional<std::uint32_t> ClassIndex::find(std::string_view text, std::optional<double> number) const {
    if (const auto byText = m_byText.find(text); byText != m_byText.end()) {
        return byText->second;
    }
    const auto byValue = number ? m_byValue.find(*number) : m_byValue.end();
    return byValue == m_byValue.end() ? std::nullopt : std::optional(byValue->second);
}

} // namespace epochscope
