#include "workflow/goals.h"

#include "network/layer_text.h"
#include "network/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace epochscope {
namespace {

void addReading(Standing& standing, const Reading& reading, bool classifies, Measure accuracy,
                Measure error) {
    standing.measures[error] = reading.loss;
    if (classifies) {
        standing.measures[accuracy] = reading.measure;
    }
}

std::string labelOfControl(const std::string& name) {
    const auto found = std::ranges::find(lessonControls(), name, &Choice::name);
    return found == lessonControls().end() ? name : found->label;
}

/// Changes that follow from one that is allowed, or that leave nothing to compare.
bool isExcused(const Lesson& lesson, const std::string& control, const Json& before, const Json& after) {
    const auto isOpen = [&](const std::string& name) { return lesson.accessTo(name) == Access::Open; };
    const bool paints = isOpen("points") && after.contains("points");
    return isOpen(control) || (control == "output" && (isOpen("loss") || isOpen("activation"))) ||
           (control == "weights" && !after.contains(control) &&
            (isOpen("layers") || isOpen("seed") || isOpen("init") || isOpen("features") || isOpen("loss") ||
             paints)) ||
           (control == "activation" && !(before.contains(control) && after.contains(control))) ||
           (paints && (control == "source" || control == "samples" || control == "noise"));
}

std::optional<std::string> brokenLock(const Design& lesson, const SavedRun& run) {
    const auto& edits = run.state.history.edits;
    for (std::size_t count = 0; count <= edits.size(); ++count) {
        if (auto broken = brokenLock(*lesson.lesson, lesson, withEdits(run, count))) {
            return broken;
        }
    }
    for (const Edit& edit : edits) {
        if ((edit.key == "weights" || edit.key == "points") &&
            lesson.lesson->accessTo(edit.key) != Access::Open) {
            return labelOfControl(edit.key);
        }
    }
    return std::nullopt;
}

} // namespace

bool Standing::holds(const Bound& bound) const {
    // 19 of 20 must count as 95%, however it was rounded.
    const double slack = 1e-9 * bound.limit;
    const auto found = measures.find(bound.measure);
    return found != measures.end() &&
           (bound.isUpper ? found->second <= bound.limit + slack : found->second >= bound.limit - slack);
}

bool Standing::has(const std::string& control, const std::string& choice) const {
    return controls.contains(control) && controls[control] == lowerCase(choice);
}

bool Standing::meets(const Goal& goal) const {
    return std::ranges::all_of(goal.bounds, [&](const Bound& bound) { return holds(bound); }) &&
           std::ranges::all_of(goal.with,
                               [&](const auto& wanted) { return has(wanted.first, wanted.second); });
}

bool isJudgedNow(const Run& run) {
    const auto& points = run.history().points;
    return !run.diverged() && points.back().step == run.step() &&
           (points.back().validation || !run.validationPart());
}

Standing standingOf(Session& session) {
    const Run& run = session.run();
    const Network& network = run.model().network();
    Design design = session.startingDesign();
    design.training = run.settings();
    Standing standing{
        {{Measure::Steps, run.step()},
         {Measure::Epochs, static_cast<double>(run.step()) / static_cast<double>(run.stepsInEpoch())},
         {Measure::Neurons, 0},
         {Measure::Layers, 0},
         {Measure::Weights, network.weightCount()},
         {Measure::Rate, design.training.rate},
         {Measure::Batch, design.training.batch}},
        controlsOf(design)};
    for (const Layer& layer : design.hidden) {
        standing.measures[Measure::Neurons] += layer.units;
        standing.measures[Measure::Layers] += layer.has("units") ? 1 : 0;
    }
    const HistoryPoint point = run.score();
    addReading(standing, point.training, network.classifies, Measure::TrainingAccuracy,
               Measure::TrainingError);
    if (point.validation) {
        addReading(standing, *point.validation, network.classifies, Measure::ValidationAccuracy,
                   Measure::ValidationError);
    }
    return standing;
}

Standing standingOf(const Hopfield& network, const Recall& recall) {
    const std::set different(network.patterns.begin(), network.patterns.end());
    Standing standing{{{Measure::Patterns, different.size()},
                       {Measure::LostPatterns, std::ranges::count(recall.isKept, false)}},
                      Json::object()};
    if (!different.empty()) {
        const Pattern nearest = std::ranges::min(
            different, {}, [&](const Pattern& pattern) { return differences(pattern, network.cue); });
        standing.measures[Measure::Spoiled] =
            static_cast<double>(differences(nearest, network.cue)) / network.size();
        if (!network.isUntried) {
            standing.measures[Measure::Recalled] = recall.settled == nearest ? 1 : 0;
        }
    }
    return standing;
}

Json controlsOf(const Design& design) {
    if (design.hopfield) {
        return {{"side", design.hopfield->side}};
    }
    Design bare = design;
    bare.lesson.reset();
    const Json json = designJson(bare);
    Json controls = json["data"];
    controls.update(json["training"]);
    controls["layers"] = layersText(design.hidden);
    controls["output"] = json["output"];
    std::set<std::string> activations;
    for (const Layer& layer : design.hidden) {
        if (layer.has("activation")) {
            activations.emplace(describe(layer.activation).name);
            controls["activation"] = fmt::to_string(fmt::join(activations, ","));
        }
    }
    if (json.contains("weights")) {
        controls["weights"] = json["weights"];
    }
    return controls;
}

std::optional<std::string> brokenLock(const Lesson& lesson, const Design& start, const Design& changed) {
    const Json before = controlsOf(start);
    const Json after = controlsOf(changed);
    for (const Json* side : {&before, &after}) {
        for (const auto& item : side->items()) {
            if (before.value(item.key(), Json()) != after.value(item.key(), Json()) &&
                !isExcused(lesson, item.key(), before, after)) {
                return labelOfControl(item.key());
            }
        }
    }
    return std::nullopt;
}

Json fixedControlsOf(const Design& design) {
    const Json controls = controlsOf(design);
    Json fixed = Json::object();
    for (const auto& item : controls.items()) {
        if (!isExcused(design.lesson.value(), item.key(), Json::object(), {{"points", true}})) {
            fixed[item.key()] = item.value();
        }
    }
    return fixed;
}

Design solved(const Design& start, const Goal& goal) {
    Design design = start;
    if (!goal.solution.is_null()) {
        design.weights = goal.solution.contains("layers") ? TypedWeights() : design.weights;
        applyJson(goal.solution, design);
    }
    if (const auto broken = brokenLock(start.lesson.value(), start, design)) {
        throw InputError("The solution changes what the lesson does not open: " + *broken + ".");
    }
    return design;
}

Grade gradeProject(Backend& backend, const Design& lesson, const Path& project) {
    Grade grade;
    std::vector<Standing> standings;
    for (const Design& design : readHopfieldDesigns(project)) {
        if (design.hopfield && !brokenLock(*lesson.lesson, lesson, design)) {
            standings.push_back(standingOf(*design.hopfield, backend.recall(*design.hopfield)));
        }
    }
    for (std::int64_t number = 1, count = countRuns(project); number <= count; ++number) {
        try {
            const auto run = std::make_shared<const SavedRun>(openRun(project, number));
            // Checked before its data loads, so that a stranger's project cannot name a file to read.
            const bool isOtherKind = lesson.hopfield || run->design.hopfield ||
                                     run->design.data.source == Source::File ||
                                     !run->design.data.test.empty();
            if (const auto broken = isOtherKind ? "its data" : brokenLock(lesson, *run)) {
                throw InputError(fmt::format("it differs from the lesson in {}.", *broken));
            }
            Session session(backend, openSavedRun(run, [](double) {}));
            standings.push_back(standingOf(session));
        } catch (const InputError& error) {
            grade.remarks.push_back(fmt::format("Run {} does not count: {}", number, error.what()));
        }
    }
    if (standings.empty() && grade.remarks.empty()) {
        grade.remarks.emplace_back("It holds no work on this lesson.");
    }
    for (const LessonStep& step : lesson.lesson->steps) {
        if (step.goal) {
            grade.met.push_back(std::ranges::any_of(
                standings, [&](const Standing& standing) { return standing.meets(*step.goal); }));
        }
    }
    return grade;
}

} // namespace epochscope
