#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

// The views that any network has, beside its picture.
namespace epochscope::ui {

Card* weightsCard(studio::Studio& studio);
Card* projectionCard(studio::Studio& studio);
Card* histogramsCard(studio::Studio& studio);
Card* healthCard(studio::Studio& studio);
/// For a network of one weight and a bias.
Card* surfaceCard(studio::Studio& studio);

} // namespace epochscope::ui
