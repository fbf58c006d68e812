#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Small pieces of messages. None depends on the locale.
namespace epochscope {

std::string lowerCase(std::string_view text);
inline std::string_view trimmed(std::string_view text) {
    const auto isBlank = [](char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n'); };
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    return text;
}

/// In double quotes, cut short if it is long, with control characters replaced.
std::string quoted(std::string_view text);

/// "1.5 GB".
std::string bytesText(std::uint64_t bytes);

/// The number that all of `text` spells in decimal digits, if it does.
std::optional<std::uint64_t> parseWhole(std::string_view text);

} // namespace epochscope
