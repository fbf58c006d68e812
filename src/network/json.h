#pragma once

#include "network/network.h"
#include "network/setting.h"

#include <nlohmann/json.hpp>

#include <vector>

// Reading throws an InputError that names the key at fault.
namespace epochscope {

using Json = nlohmann::ordered_json;

/// Parses JSON, comments allowed, and refuses nesting so deep that using it would overflow the stack.
Json parseJson(std::string_view text);

/// Text that is not UTF-8, such as a file's name, is written with replacement characters.
std::string jsonText(const Json& json, int indent = -1);

/// Requires an object with no keys but `known`: a misspelt one must not pass in silence.
void expectObject(const Json& json, const std::string& what, const std::vector<std::string_view>& known);

std::string readText(const Json& json, const std::string& key);
double readSetting(const Json& json, const SettingInfo& setting);
Json settingJson(const SettingInfo& setting, double value);

/// Requires a list of at most `most` items.
Json expectList(Json json, const std::string& key, std::size_t most);

template <class Enum> std::vector<Enum> readChoices(const Json& json, const std::string& key) {
    std::vector<Enum> values;
    for (const Json& name : expectList(json, key, choicesOf(Enum{}).size())) {
        values.push_back(parseChoice<Enum>(readText(name, key), key));
    }
    return values;
}

template <class Enum> Json choicesJson(const std::vector<Enum>& values) {
    Json names = Json::array();
    for (const Enum value : values) {
        names.push_back(describe(value).name);
    }
    return names;
}

/// Each layer is a size, a word such as "conv32x3", or an object. `activation` is their default.
std::vector<Layer> readLayers(const Json& json, Activation activation);
Json layersJson(const std::vector<Layer>& layers);

/// Overwrites the settings that `json` names. It may also hold `otherKeys`.
template <class Owner>
void readSettings(const Json& json, const std::string& what, Owner& owner,
                  std::vector<std::string_view> otherKeys = {}) {
    for (const auto& setting : Owner::settings()) {
        otherKeys.emplace_back(setting.key);
    }
    expectObject(json, what, otherKeys);
    for (const auto& setting : Owner::settings()) {
        if (json.contains(setting.key)) {
            setting.set(owner, readSetting(json[setting.key], setting));
        }
    }
}

template <class Owner> Json settingsJson(const Owner& owner) {
    Json json = Json::object();
    for (const auto& setting : Owner::settings()) {
        json[setting.key] = settingJson(setting, setting.get(owner));
    }
    return json;
}

} // namespace epochscope
