#pragma once

#include "studio/studio.h"
#include "window/banner.h"

namespace epochscope::ui {

/// What there is to say about the run as it stands. `saveRun` is offered when it has finished.
Notice runNotice(studio::Studio& studio, const std::function<void()>& saveRun);

} // namespace epochscope::ui
