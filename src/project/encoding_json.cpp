#include "project/encoding_json.h"

#include "network/input_error.h"

#include <algorithm>

namespace epochscope {
namespace {

Json featuresJson(const std::vector<Feature>& features) {
    Json list = Json::array();
    for (const Feature& feature : features) {
        list.push_back({{"name", feature.name},
                        {"position", feature.position},
                        {"mean", feature.mean},
                        {"deviation", feature.deviation}});
    }
    return list;
}

std::vector<Feature> readFeatures(const Json& list) {
    std::vector<Feature> features;
    for (const Json& item : list) {
        features.push_back({item.at("name"), item.at("position"), item.at("mean"), item.at("deviation")});
    }
    return features;
}

bool isSound(const Encoding& encoding) {
    const auto fits = [&](const Feature& feature) {
        return feature.deviation > 0 && feature.position < std::max(encoding.tableColumns, 1U);
    };
    return !encoding.inputs.empty() && !encoding.targets.empty() && encoding.classes.size() != 1 &&
           std::ranges::all_of(encoding.inputs, fits) && std::ranges::all_of(encoding.targets, fits);
}

} // namespace

Json encodingJson(const Encoding& encoding) {
    return {{"image-shape", encoding.imageShape},        {"named", encoding.named},
            {"table-columns", encoding.tableColumns},    {"inputs", featuresJson(encoding.inputs)},
            {"targets", featuresJson(encoding.targets)}, {"classes", encoding.classes}};
}

Encoding readEncoding(const Json& json) {
    try {
        Encoding encoding{json.at("image-shape"),           json.at("named"),
                          json.at("table-columns"),         readFeatures(json.at("inputs")),
                          readFeatures(json.at("targets")), json.at("classes")};
        if (isSound(encoding)) {
            return encoding;
        }
    } catch (const Json::exception& error) {
        throw InputError(std::string("The project's description of its columns is damaged (") + error.what() +
                         "). Use a backup.");
    }
    throw InputError("The project's description of its columns is damaged. Use a backup.");
}

} // namespace epochscope
