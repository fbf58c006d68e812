#include "engine/specializer.h"

#include "opencl/device_error.h"

namespace epochscope {

Specializer::Specializer(Kernels general, const Plan& plan) : m_general(std::move(general)) {
    if (gainsFromSpecializing(m_general.queue->device.type, m_general.variant, plan)) {
        m_wanted.emplace(m_general.variant, plan);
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

std::vector<Launcher> Specializer::take(const DeviceMemory& memory) {
    std::vector<Launcher> stages;
    if (!m_wanted || !m_build.valid() || !opencl::BackgroundBuilder::isDone(m_build)) {
        return stages;
    }
    try {
        for (const std::string& name : m_wanted->kernelNames) {
            stages.emplace_back(m_build.get(), name, m_wanted->groupSize, memory);
        }
    } catch (const DeviceError& e) {
        if (getenv("V")) {
            fprintf(stderr, "%s\n", e.what());
        }
        stages.clear();
    }
    m_wanted.reset();
    return stages;
}

} // namespace epochscope
