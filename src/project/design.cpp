#include "project/design.h"

#include "network/layer_text.h"
#include "project/held_data_json.h"

#include <fmt/core.h>

namespace epochscope {
namespace {

constexpr std::uint64_t maxDesignBytes = 4U << 20U;
constexpr const char* versionKey = "epochscope-design";

Path readPath(const Json& json, const std::string& key) {
    return toPath(QString::fromStdString(readText(json[key], key)));
}

std::string writePath(const Path& path, const Path& folder) {
    const Path whole = absolute(path).lexically_normal();
    const Path relative =
        folder.empty() ? Path() : whole.lexically_relative(absolute(folder).lexically_normal());
    return QString::fromStdU16String((relative.empty() ? whole : relative).generic_u16string()).toStdString();
}

Activation readActivation(const Json& json, const std::string& key) {
    return parseChoice<Activation>(readText(json[key], key), key);
}

/// Names or numbers.
std::vector<std::string> readColumnList(const Json& json, const std::string& key) {
    std::vector<std::string> columns;
    for (const Json& column : json[key]) {
        columns.push_back(column.is_number_unsigned() ? column.dump() : readText(column, key));
    }
    return columns;
}

ColumnChoice readColumnChoice(const Json& json) {
    expectObject(json, "A column", {"role", "type", "sentinel"});
    ColumnChoice choice;
    if (json.contains("role")) {
        choice.role =
            static_cast<Role>(findChoice(choicesOf(Role{}).first(2), readText(json["role"], "role"), "role"));
    }
    if (json.contains("type")) {
        choice.type = parseChoice<ColumnType>(readText(json["type"], "type"), "type");
    }
    constexpr std::array<Choice, 2> sentinels{{{"missing", "", ""}, {"value", "", ""}}};
    choice.keepsSentinel =
        findChoice(sentinels, readText(json.value("sentinel", Json("missing")), "sentinel"), "sentinel") == 1;
    return choice;
}

Json columnJson(const ColumnChoice& choice) {
    Json json = Json::object();
    if (choice.role) {
        json["role"] = describe(*choice.role).name;
    }
    if (choice.type) {
        json["type"] = describe(*choice.type).name;
    }
    if (choice.keepsSentinel) {
        json["sentinel"] = "value";
    }
    return json;
}

void applyData(const Json& json, DataSource& data) {
    readSettings<DataSettings>(
        json, "\"data\"", data,
        {"file", "test", "targets", "groups", "columns", "features", "points", "table"});
    data.features =
        json.contains("features") ? readChoices<Term>(json["features"], "features") : data.features;
    data.points = json.contains("points") ? readPoints(json["points"]) : data.points;
    data.table = json.contains("table") ? readLines(json["table"], "table") : data.table;
    data.file = json.contains("file") ? readPath(json, "file") : data.file;
    data.test = json.contains("test") ? readPath(json, "test") : data.test;
    data.targets = json.contains("targets") ? readColumnList(json, "targets") : data.targets;
    data.groups = json.contains("groups") ? readColumnList(json, "groups") : data.groups;
    const Json columns = json.value("columns", Json::object());
    for (const auto& column : columns.items()) {
        data.columns[column.key()] = readColumnChoice(column.value());
    }
}

Json dataJson(const DataSource& data, const Path& folder) {
    Json json = settingsJson<DataSettings>(data);
    if (!isGenerated(data.source)) {
        json.erase("samples");
        json.erase("noise");
    }
    if (data.folds == 0) {
        json.erase("folds");
        json.erase("fold");
    }
    if (data.source == Source::File) {
        json["file"] = writePath(data.file, folder);
    }
    if (isDrawn(data.source)) {
        json["points"] = pointsJson(data.points, data.source == Source::Points);
    }
    if (data.source == Source::Table) {
        json["table"] = linesJson(data.table);
    }
    if (!data.features.empty()) {
        json["features"] = choicesJson(data.features);
    }
    if (!data.test.empty()) {
        json["test"] = writePath(data.test, folder);
    }
    if (!data.targets.empty()) {
        json["targets"] = data.targets;
    }
    if (!data.groups.empty()) {
        json["groups"] = data.groups;
    }
    for (const auto& [name, choice] : data.columns) {
        json["columns"][name] = columnJson(choice);
    }
    return json;
}

} // namespace

Json parseDesign(std::string_view text, const Path& folder) {
    Json json = parseJson(text);
    const Json version =
        json.is_object() ? json.value(versionKey, Json(designFormatVersion)) : Json(designFormatVersion);
    if (!version.is_number()) {
        throw InputError(fmt::format("{} must be a number without quotes.", versionKey));
    }
    if (version != designFormatVersion) {
        throw InputError(fmt::format(
            "This design has format version {:.20}, and this EpochScope reads version {}. Update EpochScope.",
            jsonText(version), designFormatVersion));
    }
    Design checked;
    applyJson(json, checked);
    for (const char* key : {"file", "test"}) {
        if (json.contains("data") && json["data"].contains(key)) {
            json["data"][key] = writePath(folder / readPath(json["data"], key), {});
        }
    }
    return json;
}

Json readDesignFile(const Path& file) {
    return aboutFile(
        file, [&] { return parseDesign(readTextFile(file, maxDesignBytes), absolute(file).parent_path()); });
}

void applyJson(const Json& json, Design& design) {
    expectObject(json, "The design",
                 {versionKey, "title", "about", "data", "layers", "activation", "output", "training", "pace",
                  "weights", "hopfield", "lesson"});
    design.title = json.contains("title") ? readText(json["title"], "title") : design.title;
    design.about = json.contains("about") ? readText(json["about"], "about") : design.about;
    if (json.contains("data")) {
        applyData(json["data"], design.data);
    }
    Activation activation = firstActivation(design.hidden);
    if (json.contains("activation")) {
        activation = readActivation(json, "activation");
        setActivations(design.hidden, activation);
    }
    design.hidden = json.contains("layers") ? readLayers(json["layers"], activation) : design.hidden;
    design.output = json.contains("output") ? readActivation(json, "output") : design.output;
    if (json.contains("training")) {
        readSettings(json["training"], "\"training\"", design.training);
    }
    design.pace =
        json.contains("pace") ? readSetting(json["pace"], {.key = "pace", .most = 1e9}) : design.pace;
    design.weights = json.contains("weights") ? readWeights(json["weights"]) : design.weights;
    design.hopfield = json.contains("hopfield")
                          ? readHopfield(json["hopfield"], design.hopfield.value_or(Hopfield{}))
                          : design.hopfield;
    design.lesson = json.contains("lesson") ? readLesson(json["lesson"]) : design.lesson;
    if (design.hopfield && !design.weights.empty()) {
        throw InputError("A Hopfield network's weights follow from its patterns. Leave \"weights\" out.");
    }
    if (design.lesson && !(design.data.file.empty() && design.data.test.empty())) {
        throw InputError(
            "A lesson cannot name a file. Put its data into the lesson, as \"points\" or a \"table\".");
    }
}

Json designJson(const Design& design, const Path& folder) {
    Json json{{versionKey, designFormatVersion}, {"title", design.title}, {"about", design.about}};
    if (design.hopfield) {
        json["hopfield"] = hopfieldJson(*design.hopfield);
    } else {
        json.update({{"data", dataJson(design.data, folder)},
                     {"layers", layersJson(design.hidden)},
                     {"output", describe(design.output).name},
                     {"training", settingsJson(design.training)},
                     {"pace", design.pace}});
    }
    if (!design.weights.empty()) {
        json["weights"] = design.weights;
    }
    if (design.lesson) {
        json["lesson"] = lessonJson(*design.lesson);
    }
    return json;
}

Json patched(Json design, const Json& patch, const std::optional<std::string>& layers) {
    // Sizes alone keep the design's activation, and an activation alone keeps its sizes.
    Design stated;
    applyJson(design, stated);
    if (layers || (patch.contains("activation") && design.contains("layers"))) {
        if (design.contains("layers")) {
            design["activation"] = describe(firstActivation(stated.hidden)).name;
        }
        design["layers"] = Json::array();
        for (const Layer& layer : layers ? parseLayers(*layers, {}) : stated.hidden) {
            design["layers"].push_back(layerText(layer));
        }
    }
    // The design's output activation was chosen for its own loss.
    if (patch.contains(Json::json_pointer("/training/loss"))) {
        design.erase("output");
    }
    design.merge_patch(patch);
    return design;
}

void saveDesign(const Design& design, const Path& file) {
    const std::string text = jsonText(designJson(design, absolute(file).parent_path()), 2) + '\n';
    if (text.size() > maxDesignBytes) {
        throw InputError("The design would be too large to open again. Use a smaller table or less text.");
    }
    writeFile(file, text);
}

} // namespace epochscope
