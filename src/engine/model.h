#pragma once

#include "engine/device_samples.h"
#include "engine/model_state.h"
#include "engine/schedule.h"
#include "engine/score.h"
#include "engine/seat.h"
#include "engine/stage_time.h"
#include "engine/step_reading.h"
#include "engine/urgency.h"
#include "engine/variant.h"
#include "network/nodes.h"
#include "network/training_settings.h"
#include "shared/records.h"

#include <memory>
#include <set>
#include <span>

namespace epochscope {

struct Kernels;
struct PassOps;
class DeviceMemory;
class PlanRunner;
class Specializer;

inline std::uint64_t stepsPerEpoch(std::uint32_t rows, unsigned batch) {
    return (std::uint64_t{rows} + batch - 1) / batch;
}

/// A network on a device. It belongs to the thread that uses its queue.
class Model {
public:
    /// Its weights are zero until `load`. Inference always runs on `exact`, which works in fp32.
    Model(const Kernels& training, const Kernels& exact, Network network, const TrainingSettings& settings,
          Schedule schedule = Schedule::Automatic, Use use = Use::Training, Seat seat = {});
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    ~Model();

    [[nodiscard]] const Network& network() const { return m_network; }
    [[nodiscard]] const std::vector<Node>& nodes() const;
    [[nodiscard]] const TrainingSettings& settings() const { return m_settings; }
    [[nodiscard]] const Variant& variant() const;
    [[nodiscard]] Schedule schedule() const;
    [[nodiscard]] std::uint64_t step() const { return m_step; }

    /// Changes the settings that are live. The others must be as they were.
    void retune(const TrainingSettings& settings);

    /// The weights of these layers stay as they are.
    void freeze(std::set<std::size_t> layers);
    [[nodiscard]] const std::set<std::size_t>& frozenLayers() const { return m_frozenLayers; }

    /// A weight for each class. A model whose settings ask for them needs this before it trains.
    void setClassWeights(const std::vector<float>& weights);

    void load(const ModelState& state);
    [[nodiscard]] ModelState save() const;
    /// Sets a copy of the state aside on the device, without waiting for it.
    void setAside();
    [[nodiscard]] ModelState savedAside() const;
    [[nodiscard]] std::vector<float> weights() const { return readState(records::STATE_WEIGHTS); }
    /// The first rows of a node's weights, for a picture of a network too large to fetch whole.
    [[nodiscard]] std::vector<float> nodeWeights(std::size_t node, unsigned rows) const;

    /// Takes a step at each of `rates`, and returns how each batch scored before its step.
    std::vector<Score> train(const DeviceSamples& data, std::span<const double> rates);

    /// All models of a flock, in the order of their seats, or any one model.
    using Flock = std::span<Model* const>;
    /// The same for each, at these shares of its own rate. They must all have taken as many steps.
    static std::vector<std::vector<Score>> train(Flock flock, const DeviceSamples& data,
                                                 std::span<const double> shares);
    static std::vector<Score> evaluate(Flock flock, const DeviceSamples& data);

    /// Asks for a program compiled for this network alone. It takes over in a later `train`, if it
    /// gives the same bits there as the general one.
    void specialize(Urgency urgency);
    [[nodiscard]] bool isSpecialized() const;
    /// The backend waits for such a compiler before it closes, so that the cache gets the program.
    [[nodiscard]] bool isCompiling() const;

    /// Trains for a few steps at `rate` and times their stages. The schedule must be Launches.
    std::vector<StageTime> profile(const DeviceSamples& data, double rate);

    /// The same for the first layer's product alone, in a model that has taken no step. It cannot train
    /// afterwards.
    LayerTiming profileFirstLayer(const DeviceSamples& data);

    /// After a step of a model for `Use::Reading`: what became of one row of its batch, in each tensor.
    [[nodiscard]] std::vector<TensorReading> readStep(unsigned row, unsigned batchRows) const;
    /// After such a step: the loss of each row, and the gradient of their mean.
    [[nodiscard]] std::vector<float> rowLosses(unsigned batchRows) const;
    [[nodiscard]] std::vector<float> gradient() const { return readState(records::STATE_GRADIENT); }

    Score evaluate(const DeviceSamples& data);

    /// For each row, its class probabilities or its outputs.
    std::vector<float> predict(const DeviceSamples& data);
    /// The same, last in the list, after the outputs of each hidden layer.
    std::vector<std::vector<float>> activations(const DeviceSamples& data);

private:
    void planTraining(const Kernels& kernels, Schedule schedule);
    void plan(const Kernels& kernels, PassOps ops, Schedule schedule);
    void expectFit(const DeviceSamples& data, bool needsTargets) const;
    [[nodiscard]] std::vector<float> readState(records::StateArray array) const;
    void writeState(records::StateArray array, const std::vector<float>& values);
    static std::vector<std::vector<Score>> takeSteps(Flock flock, const DeviceSamples& data,
                                                     std::span<const double> rates, bool areShares);
    std::vector<Score> takeSteps(const DeviceSamples& data, std::span<const double> rates);
    void prepareSteps(const DeviceSamples& data, double firstRate);
    void trySpecialized(const DeviceSamples& data, double rate);
    void addPassesOfStep(std::vector<records::Pass>& passes, std::uint32_t rows, double rate);
    std::vector<std::vector<float>> infer(PlanRunner& runner, const DeviceSamples& data,
                                          std::size_t firstLayer);

    Network m_network;
    TrainingSettings m_settings;
    std::uint64_t m_step = 0;
    std::set<std::size_t> m_frozenLayers;
    std::unique_ptr<DeviceMemory> m_memory;
    std::unique_ptr<PlanRunner> m_training;
    std::unique_ptr<PlanRunner> m_inference;
    std::unique_ptr<PlanRunner> m_inspection; ///< Null if no layer makes an image.
    std::unique_ptr<Specializer> m_specializer;
    struct Aside;
    std::unique_ptr<Aside> m_aside;
};

} // namespace epochscope
