#pragma once

#include "common/view_card.h"

namespace epochscope::ui {

/// The table of the project's runs, with the buttons that make more.
Card* runsCard(studio::Studio& studio);
/// Each setting's effect, or what the rate finder found.
Card* effectsCard(studio::Studio& studio);
/// Asks what to vary, and starts the sweep.
void askToSweep(studio::Studio& studio, QWidget* parent);

} // namespace epochscope::ui
