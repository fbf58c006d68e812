#include "engine/specializer.h"

#include "opencl/device_error.h"

namespace epochscope {

Specializer::Specializer(Kernels general, const Plan& plan, const DeviceMemory& memory)
    : m_general(std::move(general)) {
    if (gainsFromSpecializing(m_general.queue->device.type, m_general.variant, plan)) {
        Variant variant = m_general.variant;
        variant.preamble += memory.isAlone() ? "\n#define ONE_SEAT\n" : "";
        m_wanted.emplace(m_general.queue->device, variant, plan, memory.layout().workingStretch());
    }
}

void Specializer::request(Urgency urgency) {
    if (!m_wanted) {
        return;
    }
    if (!m_isCached) {
        m_isCached = opencl::isCached(m_general.queue->device, m_wanted->source, m_general.cache);
    }
    if (urgency == Urgency::Now) {
        m_general.builder->wait();
    }
    if (!m_build.valid() && (urgency != Urgency::IfCached || *m_isCached)) {
        m_build = m_general.builder->start(*m_general.queue, m_wanted->source, m_general.cache);
    }
    if (urgency == Urgency::Now) {
        m_build.wait();
    }
}

SpecializedKernels Specializer::take(const DeviceMemory& memory) {
    if (!m_wanted || !m_build.valid() || !opencl::BackgroundBuilder::isDone(m_build)) {
        return {};
    }
    const Specialization built = *std::exchange(m_wanted, std::nullopt);
    try {
        SpecializedKernels kernels{{}, built.residentGroups};
        for (const std::string& name : built.kernelNames) {
            kernels.launchers.emplace_back(m_build.get(), name, m_general.variant.groupSize, memory);
        }
        return kernels;
    } catch (const DeviceError&) {
        return {};
    }
}

} // namespace epochscope
