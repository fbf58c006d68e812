#include "workflow/opening.h"

#include "network/finite.h"
#include "network/text.h"
#include "project/comparison.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace epochscope {
namespace {

Opened openProject(const Path& project, const Progress& progress) {
    if (const auto designs = readHopfieldDesigns(project); !designs.empty() && countRuns(project) == 0) {
        return {designs.back(), nullptr, nullptr};
    }
    auto run = std::make_shared<SavedRun>(openRunToGoOn(project, usualRunOf(project)));
    // Even a project of nothing but failures opens, so that its runs can be looked at.
    if (run->facts.status == RunStatus::Diverged) {
        return aboutFile(project, [&] { return openDesign(designJson(run->design), progress); });
    }
    return aboutFile(project, [&] { return openSavedRun(run, progress); });
}

} // namespace

Design withEdits(Design design, const History& history, std::size_t count) {
    for (const Edit& edit : history.edits | std::views::take(std::min(count, history.edits.size()))) {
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
    expectSameData(*run, *opened.dataset, checksumOf(*opened.dataset));
    return opened;
}

std::uint32_t checksumOf(const Dataset& dataset) {
    uLong sum = 0;
    for (const auto bytes :
         {dataset.samples->inputBytes(), std::as_bytes(std::span(dataset.samples->targets)),
          std::as_bytes(std::span(dataset.split.validation))}) {
        sum = bytes.empty() ? sum : crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    }
    return std::max(static_cast<std::uint32_t>(sum), 1U);
}

void expectSameData(const SavedRun& run, const Dataset& dataset, std::uint32_t checksum) {
    // A project need not hold the ranges, which only serve warnings.
    const auto withoutRanges = [](Encoding encoding) {
        for (auto* features : {&encoding.inputs, &encoding.targets}) {
            for (Feature& feature : *features) {
                feature.range.clear();
            }
        }
        return encoding;
    };
    const bool isChecked = run.facts.dataChecksum != 0 && isStoredApart(run.design.data.source);
    if (withoutRanges(dataset.encoding) != withoutRanges(run.encoding) ||
        (isChecked && checksum != run.facts.dataChecksum)) {
        throw InputError(
            "Its data has changed since the run was saved. Put the old data back, or open the data "
            "itself to train anew. \"epochscope-cli predict\" still works with the project.");
    }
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

std::int64_t usualRunOf(const Path& project) {
    const auto runs = listRuns(project);
    const auto isUsable = [](const RunSummary& run) {
        return run.facts.status != RunStatus::Diverged && (run.facts.step > 0 || run.facts.hasGrown);
    };
    const auto latest = std::find_if(runs.rbegin(), runs.rend(), isUsable);
    if (latest == runs.rend()) {
        return std::ssize(runs);
    }
    std::vector<RunSummary> sweep;
    std::ranges::copy_if(runs, std::back_inserter(sweep), [&](const RunSummary& run) {
        return run.facts.sweep > 0 && run.facts.sweep == latest->facts.sweep;
    });
    const RunSummary* winner = Comparison(sweep).winner();
    return winner != nullptr ? winner->number : latest->number;
}

SavedRun openRun(const Path& project, std::optional<std::int64_t> number, std::optional<std::uint64_t> step) {
    SavedRun run = openRunToGoOn(project, number ? *number : usualRunOf(project), step);
    if (!number && run.facts.status == RunStatus::Unfinished && run.facts.step == 0 && !run.facts.hasGrown &&
        run.design.weights.empty()) {
        throw InputError(pathText(project) + ": No run has learnt anything yet. Resume it first.");
    }
    if (run.state.model.weights.empty() || (run.facts.status == RunStatus::Diverged && !step)) {
        throw InputError(
            fmt::format("{}: Run {} {}", pathText(project), run.number,
                        run.facts.status == RunStatus::Diverged
                            ? "diverged, so it has no weights worth using. Lower the rate and train again."
                            : "has not started. Resume its sweep first."));
    }
    return run;
}

SavedRun openRunToGoOn(const Path& project, std::int64_t number, std::optional<std::uint64_t> step) {
    SavedRun run = readRun(project, number, step);
    if (run.state.model.weights.empty() &&
        (run.state.history.points.empty() || run.facts.status == RunStatus::Diverged)) {
        return run;
    }
    const std::uint64_t count = networkOf(run.design, run.encoding).weightCount();
    const auto isWhole = [&](const std::vector<float>& values) { return values.size() == count; };
    const auto isSound = [&](const ModelState& state) {
        return isWhole(state.weights) && isWhole(state.firstMoment) && isWhole(state.secondMoment) &&
               allFinite(state.weights);
    };
    if (!isSound(run.state.model) || (run.state.bookmark.best && !isSound(run.state.bestModel))) {
        throw InputError(pathText(project) +
                         ": The run's weights are damaged. Use another run, or a backup.");
    }
    return run;
}

} // namespace epochscope
