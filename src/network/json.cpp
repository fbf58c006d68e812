#include "network/json.h"

#include "network/input_error.h"
#include "network/layer_text.h"
#include "network/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace epochscope {
namespace {

Layer readLayer(const Json& json, Activation activation) {
    Layer layer =
        Layer::usual(parseChoice<LayerKind>(readText(json.value("type", Json("dense")), "type"), "type"));
    layer.units = 0;
    layer.activation = layer.has("activation") ? activation : layer.activation;
    std::vector<std::string_view> keys{"type"};
    for (const auto& setting : Layer::settings()) {
        if (layer.has(setting.key)) {
            keys.emplace_back(setting.key);
        }
    }
    expectObject(json, "A layer", keys);
    readSettings(json, "A layer", layer, {"type"});
    if (!layer.has("units") && !json.contains("stride")) {
        layer.stride = layer.size;
    }
    return layer;
}

} // namespace

Json parseJson(std::string_view text) {
    constexpr int maxDepth = 32;
    const auto limitDepth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > maxDepth) {
            throw InputError(fmt::format("The JSON is nested more than {} levels deep, which no design "
                                         "needs. Remove the extra brackets.",
                                         int{maxDepth}));
        }
        return true;
    };
    try {
        return Json::parse(text, limitDepth, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError(
            fmt::format("This is not valid JSON: {:.300}", message.substr(message.find(']') + 2)));
    }
}

std::string jsonText(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void expectObject(const Json& json, const std::string& what, const std::vector<std::string_view>& known) {
    if (!json.is_object()) {
        throw InputError(what + " must be an object in { }.");
    }
    for (const auto& item : json.items()) {
        if (std::ranges::find(known, item.key()) == known.end()) {
            throw InputError(fmt::format("{} has an unknown key {}. It can have: {}.", what,
                                         epochscope::quoted(item.key()), fmt::join(known, ", ")));
        }
    }
}

Json expectList(Json json, const std::string& key, std::size_t most) {
    if (!json.is_array() || json.size() > most) {
        throw InputError(fmt::format("{} must be a list in [ ], of at most {} items.", key, most), key);
    }
    return json;
}

std::string readText(const Json& json, const std::string& key) {
    if (!json.is_string()) {
        throw InputError(key + " must be text in quotes.", key);
    }
    return json.get<std::string>();
}

double readSetting(const Json& json, const SettingInfo& setting) {
    if (setting.type == SettingInfo::Type::Choice) {
        return static_cast<double>(findChoice(setting.choices, readText(json, setting.key), setting.key));
    }
    if (!json.is_number()) {
        throw InputError(fmt::format("{} must be a number, not {:.60}.", setting.key, jsonText(json)),
                         setting.key);
    }
    setting.check(json.get<double>());
    return json.get<double>();
}

Json settingJson(const SettingInfo& setting, double value) {
    if (setting.type == SettingInfo::Type::Choice) {
        return setting.text(value);
    }
    return setting.type == SettingInfo::Type::Whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

std::vector<Layer> readLayers(const Json& json, Activation activation) {
    if (!json.is_array()) {
        throw InputError("layers must be a list, such as [256, 128].", "layers");
    }
    std::vector<Layer> layers;
    for (const Json& item : json) {
        layers.push_back(item.is_string()
                             ? parseLayer(item.get<std::string>(), activation)
                             : readLayer(item.is_object() ? item : Json{{"units", item}}, activation));
    }
    validateHidden(layers);
    return layers;
}

Json layersJson(const std::vector<Layer>& layers) {
    Json json = Json::array();
    for (const Layer& layer : layers) {
        Json& item = json.emplace_back(Json::object());
        if (layer.kind != LayerKind::Dense) {
            item["type"] = describe(layer.kind).name;
        }
        for (const auto& setting : Layer::settings()) {
            if (layer.has(setting.key) && setting.get(layer) != samePadding) {
                item[setting.key] = settingJson(setting, setting.get(layer));
            }
        }
    }
    return json;
}

} // namespace epochscope
