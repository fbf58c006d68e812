#include "project/encoding_json.h"

#include "network/input_error.h"
#include "samples/terms.h"

#include <algorithm>

namespace epochscope {
namespace {

Json featuresJson(const std::vector<Feature>& features) {
    Json list = Json::array();
    for (const Feature& feature : features) {
        list.push_back({{"name", feature.name},
                        {"position", feature.position},
                        {"mean", feature.mean},
                        {"deviation", feature.deviation},
                        {"type", describe(feature.type).name},
                        {"missing-code", feature.missingCode ? Json(*feature.missingCode) : Json()},
                        {"flags-missing", feature.flagsMissing},
                        {"forgives-words", feature.forgivesWords},
                        {"range", feature.range},
                        {"edges", feature.edges},
                        {"categories", feature.categories},
                        {"month-first", feature.order == DateOrder::MonthFirst},
                        {"periods", feature.periods}});
    }
    return list;
}

std::vector<Feature> readFeatures(const Json& list) {
    std::vector<Feature> features;
    for (const Json& item : list) {
        const Json code = item.value("missing-code", Json());
        features.push_back({item.at("name"), item.at("position"), item.at("mean"), item.at("deviation"),
                            parseChoice<ColumnType>(item.value("type", "number"), "type"),
                            code.is_null() ? std::nullopt : std::optional(code.get<double>()),
                            item.value("flags-missing", false), item.value("forgives-words", false),
                            item.value("range", Json::array()), item.value("edges", Json::array()),
                            item.value("categories", Json::array()),
                            item.value("month-first", false) ? DateOrder::MonthFirst : DateOrder::DayFirst,
                            item.value("periods", Json::array())});
    }
    return features;
}

bool isSound(const Encoding& encoding) {
    const auto fits = [&](const Feature& feature) {
        const bool hasRange = feature.range.size() == 2 && feature.range[0] <= feature.range[1];
        return feature.deviation > 0 && feature.position < std::max(encoding.tableColumns, 1U) &&
               (hasRange || (feature.range.empty() && feature.type != ColumnType::Date));
    };
    return (!encoding.inputs.empty() || (encoding.window > 0 && encoding.imageShape.empty())) &&
           (encoding.terms.empty() ||
            (encoding.isPlanar() && canMake(encoding.terms, encoding.inputs.size()))) &&
           !encoding.targets.empty() &&
           (!encoding.replicates || encoding.targets.size() == encoding.inputCount()) &&
           encoding.classes.size() != 1 && std::ranges::all_of(encoding.inputs, fits) &&
           std::ranges::all_of(encoding.targets, fits) &&
           std::ranges::all_of(encoding.clock,
                               [&](const Feature& part) { return part.position < encoding.tableColumns; });
}

} // namespace

Json encodingJson(const Encoding& encoding) {
    return {{"image-shape", encoding.imageShape},
            {"named", encoding.named},
            {"table-columns", encoding.tableColumns},
            {"inputs", featuresJson(encoding.inputs)},
            {"targets", featuresJson(encoding.targets)},
            {"classes", encoding.classes},
            {"window", encoding.window},
            {"clock", featuresJson(encoding.clock)},
            {"terms", choicesJson(encoding.terms)},
            {"replicates", encoding.replicates}};
}

Encoding readEncoding(const Json& json) {
    try {
        Encoding encoding{json.at("image-shape"),
                          json.at("named"),
                          json.at("table-columns"),
                          readFeatures(json.at("inputs")),
                          readFeatures(json.at("targets")),
                          json.at("classes"),
                          json.value("window", 0U),
                          readFeatures(json.value("clock", Json::array())),
                          readChoices<Term>(json.value("terms", Json::array()), "terms"),
                          json.value("replicates", false)};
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
