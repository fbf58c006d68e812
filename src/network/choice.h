#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace epochscope {

/// One value of an enumeration, as files, options and forms know it.
struct Choice {
    const char* name;
    const char* label;
    const char* help;
};

/// The choices of an enumeration, in its order. Each enumeration overloads this.
using Choices = std::span<const Choice>;

/// "a, b or c".
std::string listNames(Choices choices);

/// Finds `name` in any letter case, or throws an InputError about `field`.
std::size_t findChoice(Choices choices, std::string_view name, const std::string& field);

template <class Enum> const Choice& describe(Enum value) {
    return choicesOf(value)[static_cast<std::size_t>(value)];
}

template <class Enum> Enum parseChoice(std::string_view name, const std::string& field) {
    return static_cast<Enum>(findChoice(choicesOf(Enum{}), name, field));
}

} // namespace epochscope
