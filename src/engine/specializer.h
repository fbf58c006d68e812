#pragma once

#include "engine/kernels.h"
#include "engine/launcher.h"
#include "engine/specialization.h"
#include "engine/urgency.h"

#include <optional>

namespace epochscope {

/// Sees a plan's specialised program through its build.
class Specializer {
public:
    Specializer(Kernels general, const Plan& plan, const DeviceMemory& memory);

    [[nodiscard]] const Kernels& general() const { return m_general; }

    void request(Urgency urgency);

    /// The kernels, once, when the build is done. A failed build gives none: the
    /// general kernels go on, and give the same results.
    SpecializedKernels take(const DeviceMemory& memory);

private:
    Kernels m_general;
    std::optional<Specialization> m_wanted;
    std::optional<bool> m_isCached;
    opencl::BackgroundBuilder::Build m_build;
};

} // namespace epochscope
