#pragma once

#include "opencl/devices.h"
#include "workflow/opening.h"

namespace epochscope::studio {

/// Samples to predict. Either function is called on the training thread.
struct Question {
    std::shared_ptr<const Samples> samples;
    std::function<void(const std::vector<float>&)> answered;
    std::function<void(const std::exception&)> failed;
};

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
    std::vector<Question> questions;
};

} // namespace epochscope::studio
