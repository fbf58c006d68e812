#pragma once

#include "lab/bench.h"
#include "lab/report.h"
#include "samples/dataset.h"

// The device lab. A device that fails is noted in the report, and the others go on.
namespace epochscope::lab {

/// Where a part runs, and who is watching.
struct Bench {
    std::vector<Device> devices;
    ProgramCache cache;
    Watcher watcher = [](const Report&, double) {};
};

/// What each driver reports, and what each device measures.
Report measureCards(const Bench& bench);

/// The network that is raced or profiled.
struct Entrant {
    Network network;
    TrainingSettings settings;
    std::shared_ptr<const Dataset> dataset;
    std::vector<float> firstWeights = {}; ///< Empty if the seed decides them.

    /// The same steps on a few batches of noise.
    [[nodiscard]] Workload workload() const;
};

constexpr double usualRaceSeconds = 20;
constexpr unsigned usualLargestSize = 2048;

/// Each device in turn, and then the plain loop, for at most `seconds` each.
Report race(const Bench& bench, const Entrant& entrant, double seconds);

enum class Sweep : std::uint8_t { Width, Batch };
Choices choicesOf(Sweep);

/// Doubles the width or the batch up to `largest`.
Report measureScaling(const Bench& bench, Sweep sweep, unsigned largest);

Report profile(const Bench& bench, const Entrant& entrant);

/// The lesson's vector addition, step by step and against its length.
Report addVectors(const Bench& bench);
std::string additionSource();

} // namespace epochscope::lab
