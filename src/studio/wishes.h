#pragma once

#include "opencl/devices.h"
#include "studio/assignment.h"
#include "studio/interest.h"
#include "studio/origin.h"
#include "workflow/session.h"

namespace epochscope::studio {

/// Something to find out from the run as it stands. Either function is called on the training thread.
struct Question {
    std::function<void(Session&)> ask;
    std::function<void(const std::exception&)> failed;
};

/// What the window wants of the worker. It is a state, not a queue, so a flurry of edits costs one.
struct Wishes {
    std::uint64_t run = 0; ///< A new number starts `opened` afresh.
    std::shared_ptr<const Opened>
        opened; ///< Within a run, only its drawn points and typed weights may change.
    Origin origin;
    Path project; ///< Where the run is kept. Empty in a lesson.
    /// The project that all runs were last copied to, and what that added to their numbers.
    std::pair<Path, std::int64_t> moved;
    TrainingSettings settings; ///< For the live ones.
    std::optional<Device> device;
    bool training = false;
    double pace = 0;
    Interest interest;
    std::shared_ptr<const Assignment> assignment; ///< Null outside a lesson.
    bool recalls = false;                         ///< Whether a Hopfield network was asked to recall.

    // These are cleared as the worker takes them.
    unsigned singleSteps = 0;
    std::optional<Rewind> rewind;
    std::vector<std::function<void(Run&)>> changesByHand;
    std::vector<Path> saves;
    std::vector<Question> questions;
    std::vector<std::function<void()>>
        onceKept; ///< Called on the training thread, when all of the run is in the project.
};

} // namespace epochscope::studio
