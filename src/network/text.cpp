#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace epochscope {

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string quoted(std::string_view text) {
    std::size_t end = std::min<std::size_t>(text.size(), 60);
    const auto continuesCharacter = [](char c) { return (static_cast<unsigned char>(c) & 0xc0U) == 0x80U; };
    while (end > 0 && end < text.size() && continuesCharacter(text[end])) {
        --end;
    }
    std::string shown(text.substr(0, end));
    std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return '"' + shown + (end < text.size() ? "…" : "") + '"';
}

std::string bytesText(std::uint64_t bytes) {
    constexpr std::array units{"bytes", "KB", "MB", "GB", "TB", "PB", "EB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1000; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit > 0 && amount < 10 ? 1 : 0, units.at(unit));
}

std::optional<std::uint64_t> parseWhole(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

} // namespace epochscope
