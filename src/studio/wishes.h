#pragma once

#include "opencl/devices.h"
#include "workflow/opening.h"

namespace epochscope::studio {

/// What the window wants of the worker. It is a state, not a queue, so a flurry of edits costs one.
struct Wishes {
    std::uint64_t run = 0; ///< A new number starts `opened` afresh.
    std::shared_ptr<const Opened> opened;
    TrainingSettings settings; ///< For the live ones.
    std::optional<Device> device;
    bool training = false;
    double pace = 0;
    bool wantsPictures = true;

    // These are cleared as the worker takes them.
    unsigned singleSteps = 0;
    std::vector<Path> saves;
};

} // namespace epochscope::studio
