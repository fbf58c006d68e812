#pragma once

#include "network/json.h"

#include <map>
#include <optional>

namespace epochscope {

/// The studio's panels, as a lesson names them.
enum class View : std::uint8_t {
    Network,
    Outcome,
    Surface,
    Weights,
    Projection,
    Sample,
    FeatureMaps,
    Microscope,
    Runs,
    Effects,
    Confusion,
    Curves,
    Response,
    Replica,
    Error,
    Accuracy,
    Histograms,
    Health,
    Mistakes,
    Baselines,
    Classes,
    Importance
};

/// What a goal can ask about.
enum class Measure : std::uint8_t {
    TrainingAccuracy,
    ValidationAccuracy,
    TrainingError,
    ValidationError,
    Steps,
    Epochs,
    Neurons,
    Layers,
    Weights,
    Rate,
    Batch,
    Patterns,
    LostPatterns,
    Spoiled,
    Recalled
};

Choices choicesOf(View);
Choices choicesOf(Measure);

inline bool isShare(Measure measure) {
    return measure <= Measure::ValidationAccuracy || measure == Measure::Spoiled;
}

struct Bound {
    Measure measure = Measure::ValidationAccuracy;
    bool isUpper = false;
    double limit = 0;

    bool operator==(const Bound&) const = default;
};

/// Met at a moment when all of it holds.
struct Goal {
    std::vector<Bound> bounds;
    std::map<std::string, std::string> with = {}; ///< Controls, and the choice that each must have.
    Json solution = {};                           ///< Part of a design that meets it, or null.

    bool operator==(const Goal&) const = default;
};

/// Its text is plain, and is never taken for anything else.
struct LessonStep {
    std::string title;
    std::string text;
    std::vector<View> views = {}; ///< Empty leaves them as they are.
    std::optional<Goal> goal = {};

    bool operator==(const LessonStep&) const = default;
};

enum class Access : std::uint8_t { Hidden, Locked, Open };

struct Lesson {
    static constexpr std::size_t mostSteps = 100;

    std::vector<LessonStep> steps;
    std::map<std::string, Access> controls = {}; ///< Any other is hidden.
    bool helps = true; ///< Whether the studio may keep the best weights, adjust the rate and offer cures.

    [[nodiscard]] Access accessTo(const std::string& control) const {
        return controls.contains(control) ? controls.at(control) : Access::Hidden;
    }

    bool operator==(const Lesson&) const = default;
};

/// All that a lesson can open, lock or hide: the parts of the network, and each setting by its key.
const std::vector<Choice>& lessonControls();

/// Throws an InputError that names the step at fault.
Lesson readLesson(const Json& json);
Json lessonJson(const Lesson& lesson);

} // namespace epochscope
