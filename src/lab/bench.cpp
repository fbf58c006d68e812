#include "lab/bench.h"

#include "network/initial_weights.h"
#include "network/input_error.h"
#include "network/text.h"
#include "samples/random_samples.h"
#include "training/burst_sizer.h"
#include "training/stopwatch.h"

#include <array>
#include <cmath>

namespace epochscope {
namespace {

constexpr std::uint64_t maxSampleBytes = 4ULL << 30U;

unsigned readCount(const Json& json, const char* key, double most) {
    return static_cast<unsigned>(
        readSetting(json, {.key = key, .least = 1, .most = most, .type = SettingInfo::Type::Whole}));
}

template <class Enum> Enum readChoice(const Json& json, const std::string& key, const char* fallback) {
    return parseChoice<Enum>(readText(json.value(key, Json(fallback)), key), key);
}

/// A workload on a device, with its specialised program built.
struct Trial {
    Trial(Backend& backend, const Workload& workload, Schedule schedule, Urgency urgency = Urgency::Now)
        : model(backend.createModel(workload.network, workload.settings, schedule)),
          data(backend.upload(std::make_shared<Samples>(randomSamples(workload.network, workload.rows, 1)))) {
        model->load({.weights = initialWeights(workload.network, workload.settings.initialization,
                                               workload.settings.seed)});
        model->specialize(urgency);
    }

    std::unique_ptr<Model> model;
    DeviceSamples data;
};

} // namespace

Workload readWorkload(const Json& json) {
    expectObject(json, "A workload",
                 {"input", "layers", "outputs", "activation", "output_activation", "loss", "optimizer",
                  "batch", "rows"});
    Workload workload;
    Network& network = workload.network;
    std::uint64_t inputs = 1;
    std::vector<unsigned> sizes;
    for (const Json& size : json.value("input", Json(0))) {
        inputs =
            readCount(inputs * sizes.emplace_back(readCount(size, "input", maxUnits)), "input", maxUnits);
    }
    if (sizes.size() == 3) {
        network.height = sizes[1];
        network.width = sizes[2];
    }
    network.inputs = static_cast<unsigned>(inputs);
    network.layers =
        readLayers(json.value("layers", Json::array()), readChoice<Activation>(json, "activation", "relu"));
    network.layers.push_back({readCount(json.value("outputs", Json()), "outputs", maxUnits),
                              readChoice<Activation>(json, "output_activation", "linear")});
    network.loss = readChoice<Loss>(json, "loss", "cross-entropy");
    network.classifies = takesLogits(network.loss);
    validate(network);

    workload.rows = readCount(json.value("rows", Json()), "rows", maxRows);
    if (workload.rows * (inputs + network.outputs()) * sizeof(float) > maxSampleBytes) {
        throw InputError("Its samples would be larger than the limit of " + bytesText(maxSampleBytes) +
                             ". Use fewer rows.",
                         "rows");
    }
    TrainingSettings& settings = workload.settings;
    settings.batch = readCount(json.value("batch", Json()), "batch", workload.rows);
    settings.optimizer = readChoice<Optimizer>(json, "optimizer", "adam");
    if (settings.optimizer == Optimizer::Sgd) {
        settings.rate = 0.03;
        settings.momentum = 0;
    }
    return workload;
}

std::vector<StageTime> timeStages(Backend& backend, const Workload& workload) {
    const Trial trial(backend, workload, Schedule::Launches);
    return trial.model->profile(trial.data, workload.settings.rate);
}

namespace {

double timeTrial(const Trial& trial, double stretchSeconds) {
    Model* model = trial.model.get();
    const DeviceSamples& data = trial.data;

    BurstSizer bursts;
    const auto timeStretch = [&] {
        const std::uint64_t first = model->step();
        const Stopwatch stretch;
        while (stretch.seconds() < stretchSeconds) {
            const Stopwatch burst;
            if (!std::isfinite(
                    model->train(data, std::vector(bursts.steps(), model->settings().rate)).back().lossSum)) {
                throw std::runtime_error(
                    "The workload diverged, so its time would mean nothing. Use the optimizer adam.");
            }
            bursts.record(bursts.steps(), burst.seconds());
        }
        return stretch.seconds() * 1e6 / static_cast<double>(model->step() - first);
    };
    timeStretch();
    std::array<double, 5> times{};
    std::ranges::generate(times, timeStretch);
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

double timeStep(Backend& backend, const Workload& workload, Schedule schedule) {
    return timeTrial({backend, workload, schedule}, 0.15);
}

double timeStepBriefly(Backend& backend, const Workload& workload) {
    return timeTrial({backend, workload, Schedule::Automatic, Urgency::IfCached}, 0.03);
}

} // namespace epochscope
