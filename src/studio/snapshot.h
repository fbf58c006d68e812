#pragma once

#include "studio/insight/insights.h"
#include "training/doctor.h"
#include "workflow/exit_status.h"
#include "workflow/goals.h"

namespace epochscope::studio {

/// The most neurons of a layer that are pictured.
constexpr unsigned picturedUnits = 12;

struct LayerPicture {
    unsigned inputs = 0; ///< How many are pictured.
    unsigned units = 0;
    unsigned fanIn = 1; ///< The values that one neuron sees.
    std::vector<float>
        weights; ///< A row of `units` for each pictured input. A channel has one for all its pixels.
    /// For each pictured neuron or channel: its output over small inputs, its weights as an image, or
    /// what it makes of the first training image. May be empty.
    std::vector<Map> maps;
    std::vector<float> biases = {};
    /// Where each row of `weights`, and last the biases, starts in the network's. Empty if a line stands for
    /// several.
    std::vector<std::uint64_t> places = {};
};

/// What the network does now.
struct Pictures {
    std::vector<LayerPicture> layers;
    Map answers; ///< Over the input plane, if the data has one.
    /// Otherwise, on the validation part if there is one: counts by true and predicted class, or
    /// true and predicted values of the first target.
    std::shared_ptr<const Confusion> confusion;
    std::vector<std::pair<float, float>> fit;
    /// The centre and width of each radial function that lies straight on the input plane.
    std::vector<std::array<float, 3>> bumps;
};

/// A run at one moment. Never changed once it is published.
struct Snapshot {
    enum class State : std::uint8_t { Preparing, Paused, Training, Finished, Diverged, Failed };

    std::uint64_t run = 0; ///< Counts the runs that were asked for.
    State state = State::Preparing;
    std::string message; ///< Why it diverged or failed.
    ExitStatus blame = WorkFailed;

    Device device;
    std::string kernels; ///< Which tile body trains, and at what precision.
    std::vector<std::string> notes;

    std::uint64_t step = 0;
    std::uint64_t stepsInEpoch = 1;
    std::uint64_t totalSteps = 1;
    double seconds = 0;
    double samplesPerSecond = 0; ///< By the clock, so a pace shows in it.
    double secondsLeft = 0;

    History history; ///< Its last point may be a look at the moment, which the run does not keep.
    std::shared_ptr<const History> future; ///< While it is rewound, all of the run that it came from.
    std::int64_t number = 0;               ///< In the project, once it is kept.
    std::shared_ptr<const Diagnosis> diagnosis;
    std::shared_ptr<const Pictures> pictures;
    Insights insights;
    std::vector<float> weights; ///< Only if a design could hold so many.
    std::set<Neuron> neuronsOff;
    std::set<std::size_t> frozenLayers;
    std::optional<Standing> standing;     ///< In a lesson.
    std::shared_ptr<const Recall> recall; ///< All there is for a Hopfield network.
    std::optional<Results> results;       ///< Once it has finished.
};

} // namespace epochscope::studio
