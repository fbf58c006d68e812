#include "readers/fann.h"

#include "network/input_error.h"
#include "network/text.h"
#include "readers/number_format.h"
#include "readers/number_grid.h"

#include <fmt/core.h>

#include <array>

namespace epochscope {
namespace {

/// Takes the next word off the front. Empty at the end.
std::string_view takeWord(std::string_view& text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    return word;
}

std::size_t takeLineOfWords(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    std::size_t words = 0;
    while (!takeWord(line).empty()) {
        ++words;
    }
    return words;
}

} // namespace

std::optional<Table> parseFann(std::string_view text) {
    std::string_view lines = text;
    std::array<std::uint64_t, 3> counts{};
    for (std::uint64_t& count : counts) {
        count = parseWhole(takeWord(text)).value_or(0);
        if (count == 0 || count > INT32_MAX) {
            return std::nullopt;
        }
    }
    if (takeLineOfWords(lines) != counts.size()) {
        return std::nullopt;
    }
    const std::uint64_t rows = counts[0];
    const std::uint64_t inputs = counts[1];
    const std::uint64_t width = inputs + counts[2];
    const std::size_t second = takeLineOfWords(lines);
    const std::size_t third = takeLineOfWords(lines);
    // A table of three columns may start with whole numbers, too.
    const bool looksLikeFann =
        (second != 3 || third != 3) && (second == width || (second == inputs && third == counts[2]));

    std::vector<double> values;
    for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) {
        const auto value = NumberFormat{word.find(',') == std::string_view::npos ? '.' : ','}.read(word);
        if (!value && !looksLikeFann) {
            return std::nullopt;
        }
        if (!value) {
            throw InputError(fmt::format("Sample {} holds {}, which is not a number.",
                                         values.size() / width + 1, epochscope::quoted(word)));
        }
        values.push_back(*value);
    }
    if (values.size() != rows * width) {
        return !looksLikeFann ? std::optional<Table>()
                              : throw InputError(fmt::format(
                                    "Its first line promises {} samples of {} numbers, but {} numbers "
                                    "follow. The file is truncated, or that line is wrong.",
                                    rows, width, values.size()));
    }
    return tableOf({rows, inputs, [&](std::size_t row, std::size_t i) { return values[row * width + i]; }},
                   targetColumns({rows, counts[2], [&](std::size_t row, std::size_t i) {
                                      return values[row * width + inputs + i];
                                  }}));
}

} // namespace epochscope
