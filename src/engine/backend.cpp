#include "engine/backend.h"

#include "engine/device_memory.h"
#include "engine/kernels.h"
#include "engine/known_answers.h"
#include "opencl/device_error.h"

#include <fmt/format.h>

namespace epochscope {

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
