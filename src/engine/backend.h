#pragma once

#include "engine/model.h"
#include "engine/recall.h"
#include "engine/variant.h"
#include "opencl/program_cache.h"

namespace epochscope {

/// A device with the fastest kernels that give the known answers on it. Belongs to one thread.
class Backend {
public:
    explicit Backend(const Device& device, ProgramCache cache = {});
    /// Tries `variants` in order instead of those that suit the device. Only if it `profiles` can its models.
    Backend(const Device& device, ProgramCache cache, const std::vector<Variant>& variants,
            bool profiles = false);

    [[nodiscard]] const Device& device() const;

    /// Builds and checks kernels the first time they are needed. Throws a DeviceError if none work.
    std::unique_ptr<Model> createModel(const Network& network, const TrainingSettings& settings,
                                       Schedule schedule = Schedule::Automatic, Use use = Use::Training);
    /// How many such networks are worth training at once. 1 if each keeps the whole device busy, or if the
    /// samples may have to stream.
    [[nodiscard]] unsigned seatsFor(const Network& network, TrainingSettings settings,
                                    const Samples& samples) const;
    /// A model for each of `settings`, which must be able to `flockTogether`.
    std::vector<std::unique_ptr<Model>> createFlock(const Network& network,
                                                    std::span<const TrainingSettings> settings);
    [[nodiscard]] DeviceSamples upload(std::shared_ptr<const Samples> samples) const;

    /// Stores the patterns, and lets the cue settle.
    Recall recall(const Hopfield& network);

    /// The variant that trains at `wanted`, or at fp32 where the device cannot.
    const Variant& variantFor(Precision wanted, bool forImages = false);

    /// A sentence for each fast path that failed and gave way.
    [[nodiscard]] const std::vector<std::string>& notes() const { return m_notes; }

private:
    struct Candidate {
        Variant variant;
        std::shared_ptr<const Kernels> kernels = nullptr;
        bool failed = false;
    };

    const Kernels& kernelsFor(Precision wanted, bool forImages);

    std::shared_ptr<const opencl::Queue> m_queue;
    ProgramCache m_cache;
    std::vector<Candidate> m_candidates;
    std::vector<std::string> m_notes;
    std::shared_ptr<const HopfieldKernels> m_hopfield;
};

/// Whether two runs of one network have the same plan and the same passes, apart from the rate.
bool flockTogether(const TrainingSettings& one, const TrainingSettings& other);

} // namespace epochscope
