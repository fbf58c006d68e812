#include "engine/backend.h"

#include "engine/device_memory.h"
#include "engine/kernels.h"
#include "engine/known_answers.h"
#include "opencl/device_error.h"

#include <fmt/format.h>

namespace epochscope {

namespace {

double workOfStep(const Network& network, const TrainingSettings& settings) {
    // However small the batch, each weight is read and written.
    return static_cast<double>(network.multiplyAdds()) * std::max(settings.batch, 16U);
}

/// The multiply-adds of a step's way forward, up to which one core or compute unit does well by itself.
constexpr double workOfOneUnit = 16e6;

} // namespace

bool flockTogether(const TrainingSettings& one, const TrainingSettings& other) {
    const auto sharedBy = [](const TrainingSettings& settings) {
        return std::tuple(settings.batch, settings.epochs, settings.optimizer, settings.momentum,
                          settings.schedule, settings.clip > 0, settings.precision, settings.classWeights,
                          liveFlags(settings));
    };
    return sharedBy(one) == sharedBy(other);
}

Backend::Backend(const Device& device, ProgramCache cache)
    : Backend(device, std::move(cache), variantsFor(device)) {}

Backend::Backend(const Device& device, ProgramCache cache, const std::vector<Variant>& variants,
                 bool profiles)
    : m_queue(std::make_shared<opencl::Queue>(device, profiles)), m_cache(std::move(cache)) {
    for (Variant variant : variants) {
        m_candidates.push_back({variant});
        variant.hasImages = true;
        m_candidates.push_back({variant});
    }
}

const Device& Backend::device() const {
    return m_queue->device;
}

const Kernels& Backend::kernelsFor(Precision wanted, bool forImages) {
    for (Candidate& candidate : m_candidates) {
        if (candidate.failed || candidate.variant.hasImages != forImages ||
            (candidate.variant.precision != wanted && candidate.variant.precision != Precision::Fp32)) {
            continue;
        }
        try {
            if (!candidate.kernels) {
                auto built = std::make_shared<Kernels>(m_queue, candidate.variant, m_cache);
                checkKnownAnswers(*built);
                candidate.kernels = std::move(built);
            }
            return *candidate.kernels;
        } catch (const DeviceError& error) {
            candidate.failed = true;
            m_notes.push_back(fmt::format("The kernels for {} failed on {} and gave way to slower ones. {}",
                                          candidate.variant.name(), device().name, error.what()));
        }
    }
    throw DeviceError(fmt::format("No kernels work on {}. Update its driver, or pick another device. {}",
                                  device().name, fmt::join(m_notes, " ")));
}

std::unique_ptr<Model> Backend::createModel(const Network& network, const TrainingSettings& settings,
                                            Schedule schedule, Use use) {
    // A refusal should not wait for the compiler.
    validate(network);
    validateSettings(settings);
    DeviceMemory::expectRoom(*m_queue, MemoryLayout(network, settings, m_candidates.front().variant, use));
    // The data alone decides, so that no edit of the layers waits for another program.
    const bool forImages = network.inputShape().isImage();
    return std::make_unique<Model>(kernelsFor(settings.precision, forImages),
                                   kernelsFor(Precision::Fp32, forImages), network, settings, schedule, use);
}

unsigned Backend::seatsFor(const Network& network, TrainingSettings settings, const Samples& samples) const {
    if (!DeviceSamples::fit(samples, device())) {
        return 1;
    }
    settings.batch = std::min(settings.batch, samples.rows);
    const double work = workOfStep(network, settings);
    const double units = device().computeUnits;
    const auto room = static_cast<double>(std::min(device().largestBuffer / 2, device().memory / 8));
    const auto bytes =
        static_cast<double>(MemoryLayout(network, settings, m_candidates.front().variant).bytes());
    // A core keeps one network in its cache. On a GPU a step of all must stay far below a watchdog's
    // patience.
    const double wanted = device().type == DeviceType::Cpu ? (work <= workOfOneUnit ? units : 1)
                                                           : std::min(units, units * workOfOneUnit / work);
    return static_cast<unsigned>(std::max(std::min(wanted, room / bytes), 1.0));
}

std::vector<std::unique_ptr<Model>> Backend::createFlock(const Network& network,
                                                         std::span<const TrainingSettings> settings) {
    std::vector<std::unique_ptr<Model>> models;
    if (settings.size() == 1) {
        models.push_back(createModel(network, settings.front()));
        return models;
    }
    validate(network);
    const auto count = static_cast<unsigned>(settings.size());
    const bool fillsDevice =
        2 * count >= device().computeUnits && workOfStep(network, settings.front()) <= workOfOneUnit;
    const Schedule schedule =
        fillsDevice || createModel(network, settings.front())->schedule() == Schedule::OneGroup
            ? Schedule::OneGroup
            : Schedule::Launches;
    const bool forImages = network.inputShape().isImage();
    for (unsigned number = 0; number < count; ++number) {
        models.push_back(std::make_unique<Model>(
            kernelsFor(settings[number].precision, forImages), kernelsFor(Precision::Fp32, forImages),
            network, settings[number], schedule, Use::Training,
            Seat{number, count, number > 0 ? models.front().get() : nullptr}));
    }
    return models;
}

DeviceSamples Backend::upload(std::shared_ptr<const Samples> samples) const {
    return {m_queue, std::move(samples)};
}

Recall Backend::recall(const Hopfield& network) {
    if (!m_hopfield) {
        m_hopfield = buildHopfieldKernels(m_queue, m_cache);
    }
    return recallWith(*m_hopfield, network);
}

const Variant& Backend::variantFor(Precision wanted, bool forImages) {
    return kernelsFor(wanted, forImages).variant;
}

} // namespace epochscope
