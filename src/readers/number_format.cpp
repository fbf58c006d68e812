#include "readers/number_format.h"

#include "network/text.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <string>

namespace epochscope {
namespace {

[[gnu::flatten]] double readPlain(std::string_view text, char decimalMark) {
    double value = 0;
    const char* end = std::to_address(text.end());
    const auto parsed = fast_float::from_chars_advanced(
        std::to_address(text.begin()), end, value,
        fast_float::parse_options(fast_float::chars_format::general, decimalMark));
    return parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(value) ? value : NAN;
}

bool takeFront(std::string_view& text, std::string_view front) {
    const bool found = text.starts_with(front);
    text.remove_prefix(found ? front.size() : 0);
    return found;
}

/// The digits without `mark`, if it stands before each group of three.
std::optional<std::string> withoutGroups(std::string_view text, std::string_view mark, char decimalMark) {
    std::string digits(text.substr(0, text.find(mark)));
    if (digits.empty() || digits.size() > 3 || digits.size() == text.size() || digits[0] == '0' ||
        !parseWhole(digits)) {
        return std::nullopt;
    }
    for (text.remove_prefix(digits.size()); takeFront(text, mark); text.remove_prefix(3)) {
        if (text.size() < 3 || !parseWhole(text.substr(0, 3))) {
            return std::nullopt;
        }
        digits += text.substr(0, 3);
    }
    return text.empty() || text[0] == decimalMark ? std::optional(digits.append(text)) : std::nullopt;
}

/// With a sign, a unit or marks between thousands.
double readAdorned(std::string_view text, const NumberFormat& format) {
    const auto [decimalMark, groupsThousands] = format;
    if (text.size() > 40 || text.find_first_of("0123456789") > 5) {
        return NAN;
    }
    bool negated = takeFront(text, "−") || takeFront(text, "-");
    takeFront(text, "+");
    for (const std::string_view unit : {"$", "€", "£", "%", " ", "\u00a0"}) {
        negated = (takeFront(text, unit) && takeFront(text, "-")) != negated;
        text.remove_suffix(text.ends_with(unit) ? unit.size() : 0);
    }
    double value = text.starts_with('-') ? NAN : readPlain(text, decimalMark);
    const std::string_view usualMark = decimalMark == '.' ? "," : ".";
    for (const std::string_view mark : {usualMark, {" "}, {"\u00a0"}, {"\u202f"}, {"'"}}) {
        const bool isAmbiguous = mark == usualMark && !groupsThousands && text.size() <= 7 &&
                                 text.find(decimalMark) == std::string_view::npos;
        if (const auto digits =
                !std::isnan(value) || isAmbiguous ? std::nullopt : withoutGroups(text, mark, decimalMark)) {
            value = readPlain(*digits, decimalMark);
        }
    }
    return negated ? -value : value;
}

} // namespace

double NumberFormat::readOrNan(std::string_view text) const {
    // With a decimal comma, 1.234 is left to the test for groups.
    const double plain = readPlain(text, decimalMark);
    return std::isnan(plain) ? readAdorned(text, *this) : plain;
}

} // namespace epochscope
