#pragma once

#include "network/choice.h"

#include <cstdint>
#include <span>
#include <type_traits>

namespace epochscope {

/// What files, options, validation and forms know about a setting. Any value fits a double.
struct SettingInfo {
    enum class Type : std::uint8_t { Whole, Real, Choice };

    const char* key = "";
    const char* label = "";
    const char* help = "";
    double least = 0;
    double most = 0;
    bool live = false; ///< Whether it can change without starting the run again.
    Type type = Type::Real;
    Choices choices = {};

    /// Throws an InputError if the setting cannot take `value`.
    void check(double value) const;
    /// The value as a file or an option spells it.
    [[nodiscard]] std::string text(double value) const;
};

/// A member of `Owner`, whose initialiser is the default.
template <class Owner> struct Setting : SettingInfo {
    double (*get)(const Owner&) = nullptr;
    void (*set)(Owner&, double) = nullptr;
};

template <class Owner> using Settings = std::span<const Setting<Owner>>;

/// Completes `info` from the member's type.
template <class Owner, auto member> Setting<Owner> settingFor(SettingInfo info) {
    using Value = std::remove_reference_t<decltype(Owner{}.*member)>;
    using Number = std::conditional_t<std::is_enum_v<Value>, int, Value>;
    if constexpr (std::is_enum_v<Value>) {
        info.type = SettingInfo::Type::Choice;
        info.choices = choicesOf(Value{});
        info.most = static_cast<double>(info.choices.size() - 1);
    } else if constexpr (std::is_integral_v<Value>) {
        info.type = SettingInfo::Type::Whole;
    }
    return {
        info, [](const Owner& owner) { return static_cast<double>(static_cast<Number>(owner.*member)); },
        [](Owner& owner, double value) { owner.*member = static_cast<Value>(static_cast<Number>(value)); }};
}

template <class Owner> void validateSettings(const Owner& owner) {
    for (const auto& setting : Owner::settings()) {
        setting.check(setting.get(owner));
    }
}

} // namespace epochscope
