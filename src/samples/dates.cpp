#include "samples/dates.h"

#include "network/text.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <vector>

namespace epochscope {
namespace {

/// A run of digits or of letters, and the mark before it.
struct Piece {
    std::string_view text;
    char mark = 0;

    [[nodiscard]] int value() const {
        return text.size() <= 4 ? static_cast<int>(parseWhole(text).value_or(10'000)) : 10'000;
    }
};

using Pieces = std::vector<Piece>;

Pieces piecesOf(std::string_view text) {
    const auto sortOf = [](char c) { return c >= '0' && c <= '9' ? 1 : (c >= 'a' && c <= 'z' ? 2 : 0); };
    Pieces pieces;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const int sort = sortOf(text[at]); sort != 0) {
            const std::size_t first = at;
            while (at + 1 < text.size() && sortOf(text[at + 1]) == sort) {
                ++at;
            }
            pieces.push_back({text.substr(first, at + 1 - first), first > 0 ? text[first - 1] : ' '});
        }
    }
    return pieces;
}

/// From 1, or 0 if it is no month's English name.
int monthNamed(std::string_view word) {
    constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
    const auto* found =
        std::ranges::find_if(names, [&](auto name) { return word.size() >= 3 && name.starts_with(word); });
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

std::optional<double> dayOf(Piece year, Piece month, Piece day) {
    using namespace std::chrono;
    const int named = monthNamed(month.text);
    const int number = named > 0 ? named : month.value();
    if ((year.text.size() != 2 && year.text.size() != 4) || year.value() > 9999 || number > 12 ||
        day.value() > 31) {
        return std::nullopt;
    }
    const int century = year.text.size() == 4 ? 0 : (year.value() < 69 ? 2000 : 1900);
    const auto date = std::chrono::year(century + year.value()) / number / day.value();
    return date.ok() ? std::optional<double>(sys_days(date).time_since_epoch().count()) : std::nullopt;
}

std::optional<double> dateOf(const Pieces& pieces, DateOrder order) {
    if (pieces.size() == 2) {
        return pieces[0].text.size() == 4 && pieces[1].mark == '-' && pieces[1].text.size() == 2
                   ? dayOf(pieces[0], pieces[1], {"1"})
                   : std::nullopt;
    }
    if (pieces.size() < 3) {
        return std::nullopt;
    }
    if (monthNamed(pieces[0].text) > 0) {
        return dayOf(pieces[2], pieces[0], pieces[1]);
    }
    const bool named = monthNamed(pieces[1].text) > 0;
    const char mark = pieces[1].mark;
    // 18.00.00 is a time, and 1.2.10 a version.
    const bool dotted = mark == '.' && (pieces[0].text.size() == 4 || pieces[2].text.size() == 4 ||
                                        pieces[0].text.size() + pieces[1].text.size() == 4);
    if (!named && (pieces[2].mark != mark || !(mark == '/' || mark == '-' || dotted))) {
        return std::nullopt;
    }
    if (pieces[0].text.size() == 4) {
        return dayOf(pieces[0], pieces[1], pieces[2]);
    }
    return named || order == DateOrder::DayFirst ? dayOf(pieces[2], pieces[1], pieces[0])
                                                 : dayOf(pieces[2], pieces[0], pieces[1]);
}

std::optional<double> timeOf(const Pieces& pieces, std::size_t first) {
    first += first < pieces.size() && pieces[first].text == "t" ? 1 : 0;
    if (first + 2 > pieces.size()) {
        return std::nullopt;
    }
    const char mark = pieces[first + 1].mark;
    const bool hasSeconds = first + 2 < pieces.size() && pieces[first + 2].mark == mark;
    int hours = pieces[first].value();
    const int minutes = pieces[first + 1].value();
    const int seconds = hasSeconds ? pieces[first + 2].value() : 0;
    if (pieces.back().text == "am" || pieces.back().text == "pm") {
        hours = hours > 12 ? 99 : hours % 12 + (pieces.back().text == "pm" ? 12 : 0);
    }
    const bool isTime = (mark == ':' || (mark == '.' && hasSeconds)) && pieces[first + 1].text.size() == 2;
    return isTime && hours <= 24 && minutes < 60 && seconds <= 60
               ? std::optional((hours * 3600 + minutes * 60 + seconds) / 86400.0)
               : std::nullopt;
}

} // namespace

std::optional<double> parseDate(std::string_view text, DateOrder order) {
    constexpr std::size_t longest = 48;
    const std::string lower = lowerCase(text.substr(0, longest));
    const Pieces pieces = piecesOf(lower);
    const auto date = dateOf(pieces, order);
    if (!date) {
        return timeOf(pieces, 0);
    }
    const auto time = pieces.size() > 3 ? timeOf(pieces, 3) : 0.0;
    return time ? std::optional(*date + *time) : std::nullopt;
}

} // namespace epochscope
