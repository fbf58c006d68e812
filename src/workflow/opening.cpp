#include "workflow/opening.h"

#include "network/text.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace epochscope {
namespace {

/// A project need not hold the ranges, which only serve warnings.
bool isSameFit(Encoding fitted, Encoding stored) {
    for (auto* features : {&fitted.inputs, &fitted.targets, &stored.inputs, &stored.targets}) {
        for (Feature& feature : *features) {
            feature.range.clear();
        }
    }
    return fitted == stored;
}

Opened openProject(const Path& project, const Progress& progress) {
    if (const auto designs = readHopfieldDesigns(project); !designs.empty() && countRuns(project) == 0) {
        return {designs.back(), nullptr, nullptr};
    }
    const auto run = std::make_shared<SavedRun>(openRun(project));
    return aboutFile(project, [&] { return openSavedRun(run, progress); });
}

} // namespace

Design withEdits(const SavedRun& run, std::size_t count) {
    Design design = run.design;
    for (const Edit& edit : run.history.edits | std::views::take(std::min(count, run.history.edits.size()))) {
        if (std::ranges::count(TrainingSettings::settings(), edit.key, &SettingInfo::key) > 0) {
            const Json number = Json::parse(edit.value, nullptr, false);
            readSettings(Json{{edit.key, number.is_number() ? number : Json(edit.value)}}, "An edit",
                         design.training);
        }
    }
    return design;
}

Opened openSavedRun(const std::shared_ptr<const SavedRun>& run, const Progress& progress) {
    Opened opened{withEdits(*run), nullptr, run};
    opened.dataset = std::make_shared<Dataset>(loadDataset(opened.design.data, progress));
    if (!isSameFit(opened.dataset->encoding, run->encoding)) {
        throw InputError(
            "Its data has changed since the run was saved. Put the old data back, or open the data "
            "itself to train anew. \"epochscope-cli predict\" still works with the project.");
    }
    return opened;
}

FileKind kindOf(const Path& file) {
    if (isProjectFile(file)) {
        return FileKind::Project;
    }
    return lowerCase(pathText(file.extension())) == ".json" ? FileKind::Design : FileKind::Data;
}

Json designJsonFor(const Path& dataOrDesign) {
    const FileKind kind = kindOf(dataOrDesign);
    if (kind == FileKind::Project) {
        throw InputError(pathText(dataOrDesign) + ": This is a project. Give data or a design here.");
    }
    if (kind == FileKind::Data) {
        return {{"data", {{"file", pathText(dataOrDesign)}}}};
    }
    Json json = readDesignFile(dataOrDesign);
    const Json data = json.value("data", Json::object());
    if (!json.contains("hopfield") && !data.contains("file") && data.value("source", "file") == "file") {
        throw InputError(
            pathText(dataOrDesign) +
            ": The design names no data. Give \"data\" a \"file\", or a \"source\" such as \"spirals\".");
    }
    return json;
}

Opened openDesign(const Json& design, const Progress& progress) {
    Design stated;
    applyJson(design, stated);
    if (stated.hopfield) {
        return {stated, nullptr, nullptr};
    }
    const bool chooseValidation = !design.value("data", Json::object()).contains("validation");
    const auto dataset = std::make_shared<Dataset>(loadDataset(stated.data, progress, chooseValidation));
    return {designFor(stated.data, *dataset, design), dataset, nullptr};
}

Opened openFile(const Path& file, const Progress& progress) {
    return kindOf(file) == FileKind::Project ? openProject(file, progress)
                                             : openDesign(designJsonFor(file), progress);
}

SavedRun openRun(const Path& project, std::optional<std::int64_t> number) {
    SavedRun run = readRun(project, number);
    const std::uint64_t count = networkOf(run.design, run.encoding).weightCount();
    const auto isWhole = [&](const std::vector<float>& values) { return values.size() == count; };
    const ModelState& state = run.state;
    if (!isWhole(state.weights) || !isWhole(state.firstMoment) || !isWhole(state.secondMoment) ||
        !std::ranges::all_of(state.weights, [](float weight) { return std::isfinite(weight); })) {
        throw InputError(pathText(project) +
                         ": The run's weights are damaged. Use another run, or a backup.");
    }
    return run;
}

} // namespace epochscope
