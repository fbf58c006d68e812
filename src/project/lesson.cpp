#include "project/lesson.h"

#include "network/input_error.h"
#include "network/training_settings.h"
#include "samples/data_settings.h"

#include <fmt/core.h>

#include <array>

namespace epochscope {
namespace {

constexpr std::array boundKeys{"at-least", "at-most"};
constexpr std::array accessKeys{std::pair{"open", Access::Open}, std::pair{"locked", Access::Locked}};

std::string readControl(std::string_view name) {
    return lessonControls()[findChoice(lessonControls(), name, "A control")].name;
}

Json objectAt(const Json& json, const char* key) {
    Json object = json.value(key, Json::object());
    if (!object.is_object()) {
        throw InputError(fmt::format("{} must be an object in {{ }}.", key));
    }
    return object;
}

Goal readGoal(const Json& json) {
    expectObject(json, "A goal", {boundKeys[0], boundKeys[1], "with", "solution"});
    Goal goal;
    for (const bool isUpper : {false, true}) {
        const Json bounds = objectAt(json, boundKeys.at(isUpper ? 1 : 0));
        for (const auto& bound : bounds.items()) {
            const auto measure = parseChoice<Measure>(bound.key(), "A goal's measure");
            goal.bounds.push_back({measure, isUpper,
                                   readSetting(bound.value(), {.key = describe(measure).name,
                                                               .most = isShare(measure) ? 1 : 1e15})});
        }
    }
    const Json with = objectAt(json, "with");
    for (const auto& choice : with.items()) {
        goal.with[readControl(choice.key())] = readText(choice.value(), choice.key());
    }
    if (json.contains("solution")) {
        goal.solution = json["solution"];
        expectObject(goal.solution, "A solution",
                     {"data", "layers", "activation", "output", "training", "weights", "hopfield"});
    }
    if (goal.bounds.empty()) {
        throw InputError("A goal needs something to reach, under \"at-least\" or \"at-most\".");
    }
    return goal;
}

Json goalJson(const Goal& goal) {
    Json json = Json::object();
    for (const Bound& bound : goal.bounds) {
        json[boundKeys.at(bound.isUpper ? 1 : 0)][describe(bound.measure).name] = bound.limit;
    }
    if (!goal.with.empty()) {
        json["with"] = goal.with;
    }
    if (!goal.solution.is_null()) {
        json["solution"] = goal.solution;
    }
    return json;
}

LessonStep readStep(const Json& json) {
    expectObject(json, "It", {"title", "text", "views", "goal"});
    return {readText(json.value("title", Json("")), "title"), readText(json.value("text", Json("")), "text"),
            readChoices<View>(json.value("views", Json::array()), "views"),
            json.contains("goal") ? std::optional(readGoal(json["goal"])) : std::nullopt};
}

} // namespace

Choices choicesOf(View) {
    static constexpr std::array<Choice, 22> choices{{
        {"network", "Network", "The layers, their neurons and their weights."},
        {"outcome", "Outcome", "What the network answers now."},
        {"surface", "Error surface", "The error for each pair of values of a network's only two weights."},
        {"weights", "Weights", "Each layer's weights as a heat map."},
        {"projection", "Samples in a layer",
         "The samples as a hidden layer sees them, projected on a plane."},
        {"sample", "Try an image",
         "A sample or your drawing, the answer, and the pixels that mattered to it."},
        {"feature-maps", "Filters and feature maps",
         "What each filter looks for, and where it finds that in the image."},
        {"microscope", "Backprop microscope", "One update, number by number."},
        {"runs", "Runs", "Every run so far: what differs, and how each did."},
        {"effects", "What each setting does",
         "The validation score of the runs against each setting in which they differ."},
        {"confusion", "Confusion matrix", "Which class is taken for which. A cell opens its samples."},
        {"curves", "Quality of the answers",
         "ROC, precision and calibration; or predicted against actual, and what is left over."},
        {"response", "Response", "Move the inputs and watch the answers follow."},
        {"replica", "Original and restored", "A replicator's sample, its code, and what comes back."},
        {"error", "Error", "The loss over time."},
        {"accuracy", "Accuracy", "The accuracy, or the mean error, over time."},
        {"histograms", "Histograms",
         "How a layer's weights, activations and gradients are spread, over time."},
        {"health", "Gradients and idle neurons",
         "The gradient's size in each layer, and its dead and saturated neurons."},
        {"mistakes", "Worst mistakes", "The images that the network gets most wrong."},
        {"baselines", "Beside simple rivals", "The network beside a blind guess and a linear model."},
        {"classes", "By class",
         "Precision is how often that answer is right. Recall is how much of the class is found."},
        {"importance", "Which inputs matter",
         "How much the error rises when one input is shuffled among the samples."},
    }};
    return choices;
}

Choices choicesOf(Measure) {
    static constexpr std::array<Choice, 15> choices{{
        {"training-accuracy", "Training accuracy", "The share of training samples that get the right class."},
        {"validation-accuracy", "Validation accuracy",
         "The share of validation samples that get the right class."},
        {"training-error", "Training error", "The mean loss on the training samples."},
        {"validation-error", "Validation error", "The mean loss on the validation samples."},
        {"steps", "Steps", "The updates so far."},
        {"epochs", "Epochs", "The passes through the training samples so far."},
        {"neurons", "Hidden neurons", "Neurons and filters in all hidden layers together."},
        {"layers", "Hidden layers", "Those that have neurons."},
        {"weights", "Weights", "Biases included."},
        {"rate", "Rate", "The learning rate as it is set."},
        {"batch", "Batch", "The samples in each step."},
        {"patterns", "Stored patterns", "Different patterns in a Hopfield network."},
        {"lost-patterns", "Lost patterns", "Stored patterns that recall would change."},
        {"spoiled", "Spoiled pixels", "The share of the cue that differs from the nearest stored pattern."},
        {"recalled", "Patterns recalled",
         "1 if recall ends exactly on the stored pattern nearest to the cue, else 0."},
    }};
    return choices;
}

const std::vector<Choice>& lessonControls() {
    static const auto all = [] {
        std::vector<Choice> controls{
            {"layers", "Layers", "Their number, kinds and sizes."},
            {"activation", "Activations", "Those of all layers."},
            {"weights", "Weights by hand", "Typing weights, switching neurons off and freezing layers."},
            {"features", "Input features", "Inputs such as x² or sin y."},
            {"points", "Painting points", "Adding, moving and erasing samples."},
        };
        const auto add = [&](const auto& settings) {
            for (const SettingInfo& setting : settings) {
                controls.push_back({setting.key, setting.label, setting.help});
            }
        };
        add(TrainingSettings::settings());
        add(DataSettings::settings());
        return controls;
    }();
    return all;
}

Lesson readLesson(const Json& json) {
    expectObject(json, "\"lesson\"", {"help", "open", "locked", "steps"});
    Lesson lesson;
    if (!json.value("help", Json(true)).is_boolean()) {
        throw InputError("help must be true or false.");
    }
    lesson.helps = json.value("help", true);
    for (const auto& [key, access] : accessKeys) {
        const Json names = json.value(key, Json::array());
        for (const Json& name : expectList(names, key, lessonControls().size())) {
            lesson.controls[readControl(readText(name, key))] = access;
        }
    }
    const Json steps = json.value("steps", Json::array());
    for (const Json& step : expectList(steps, "steps", Lesson::mostSteps)) {
        try {
            lesson.steps.push_back(readStep(step));
        } catch (const InputError& error) {
            throw InputError(fmt::format("Step {} of the lesson: {}", lesson.steps.size() + 1, error.what()));
        }
    }
    if (lesson.steps.empty()) {
        throw InputError("A lesson needs at least one step under \"steps\".");
    }
    return lesson;
}

Json lessonJson(const Lesson& lesson) {
    Json json{{"help", lesson.helps}};
    for (const auto& [key, access] : accessKeys) {
        json[key] = Json::array();
        for (const auto& control : lesson.controls) {
            if (control.second == access) {
                json[key].push_back(control.first);
            }
        }
    }
    for (const LessonStep& step : lesson.steps) {
        Json& item = json["steps"].emplace_back(
            Json{{"title", step.title}, {"text", step.text}, {"views", choicesJson(step.views)}});
        if (step.goal) {
            item["goal"] = goalJson(*step.goal);
        }
    }
    return json;
}

} // namespace epochscope
