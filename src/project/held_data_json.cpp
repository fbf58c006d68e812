#include "project/held_data_json.h"

#include "network/input_error.h"

#include <QStringList>
#include <fmt/core.h>

namespace epochscope {
namespace {

Pattern readPattern(const Json& json, unsigned side) {
    Pattern pattern;
    bool isSquare = json.is_array() && json.size() == side;
    for (const Json& line : json) {
        const std::string pixels = readText(line, "A pattern's row");
        isSquare = isSquare && pixels.size() == side && pixels.find_first_not_of("#.") == std::string::npos;
        for (const char pixel : pixels) {
            pattern.push_back(pixel == '#' ? 1 : -1);
        }
    }
    if (!isSquare) {
        throw InputError(fmt::format(
            "Each pattern must be a list of {0} rows, each of {0} marks # or a full stop.", side));
    }
    return pattern;
}

Json patternJson(const Pattern& pattern, unsigned side) {
    std::vector<std::string> lines(side);
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        lines[i / side] += pattern[i] > 0 ? '#' : '.';
    }
    return lines;
}

} // namespace

std::vector<DrawnPoint> readPoints(const Json& json) {
    constexpr SettingInfo place{.key = "A point's place", .least = -1e6, .most = 1e6};
    constexpr SettingInfo label{
        .key = "A point's class", .most = DrawnPoint::mostClasses - 1, .type = SettingInfo::Type::Whole};
    std::vector<DrawnPoint> points;
    for (const Json& point : expectList(json, "points", DrawnPoint::most)) {
        if (!point.is_array() || point.size() < 2 || point.size() > 3) {
            throw InputError(
                fmt::format("Point {} must be [x, y, class], or [x, y] for a sketch.", points.size() + 1));
        }
        points.push_back({readSetting(point[0], place), readSetting(point[1], place),
                          point.size() == 3 ? static_cast<unsigned>(readSetting(point[2], label)) : 0});
    }
    return points;
}

Json pointsJson(const std::vector<DrawnPoint>& points, bool withClasses) {
    Json json = Json::array();
    for (const DrawnPoint& point : points) {
        json.push_back(withClasses ? Json{point.x, point.y, point.label} : Json{point.x, point.y});
    }
    return json;
}

std::string readLines(const Json& json, const std::string& key) {
    std::string text;
    for (const Json& line : expectList(json, key, 100'000)) {
        text += readText(line, "Each line of " + key) + '\n';
    }
    return text;
}

Json linesJson(const std::string& text) {
    Json lines = Json::array();
    for (const QString& line : QString::fromStdString(text).split('\n')) {
        lines.push_back(line.toStdString());
    }
    lines.erase(lines.size() - 1);
    return lines;
}

TypedWeights readWeights(const Json& json) {
    constexpr SettingInfo weight{.key = "weights", .least = -1e30, .most = 1e30};
    TypedWeights weights;
    for (const Json& layer : expectList(json, "weights", maxTypedWeights)) {
        auto& neurons = weights.emplace_back();
        for (const Json& neuron : expectList(layer, "Each layer of weights", maxTypedWeights)) {
            auto& values = neurons.emplace_back();
            for (const Json& value : expectList(neuron, "Each neuron of weights", maxTypedWeights)) {
                values.push_back(readSetting(value, weight));
            }
        }
    }
    return weights;
}

Hopfield readHopfield(const Json& json, Hopfield network) {
    expectObject(json, "\"hopfield\"", {"side", "patterns", "cue", "untried"});
    constexpr SettingInfo side{.key = "side",
                               .least = Hopfield::leastSide,
                               .most = Hopfield::mostSide,
                               .type = SettingInfo::Type::Whole};
    if (json.contains("side")) {
        network = {.side = static_cast<unsigned>(readSetting(json["side"], side)), .patterns = {}};
        network.cue.assign(network.size(), -1);
    }
    if (json.contains("patterns")) {
        network.patterns.clear();
        for (const Json& pattern : expectList(json["patterns"], "patterns", Hopfield::mostPatterns)) {
            network.patterns.push_back(readPattern(pattern, network.side));
        }
    }
    network.cue = json.contains("cue") ? readPattern(json["cue"], network.side) : network.cue;
    network.isUntried = json.value("untried", Json()) == true;
    return network;
}

Json hopfieldJson(const Hopfield& network) {
    Json patterns = Json::array();
    for (const Pattern& pattern : network.patterns) {
        patterns.push_back(patternJson(pattern, network.side));
    }
    Json json{
        {"side", network.side}, {"patterns", patterns}, {"cue", patternJson(network.cue, network.side)}};
    if (network.isUntried) {
        json["untried"] = true;
    }
    return json;
}

} // namespace epochscope
