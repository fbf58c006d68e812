#pragma once

#include "common/view_card.h"

// The views that say how good a model is, all on validation samples.
namespace epochscope::ui {

Card* confusionCard(studio::Studio& studio);
Card* curvesCard(studio::Studio& studio);
Card* baselinesCard(studio::Studio& studio);
Card* classesCard(studio::Studio& studio);
Card* importanceCard(studio::Studio& studio);

/// Asks where, and has the report written there.
void askToSaveReport(studio::Studio& studio, QWidget* parent);

} // namespace epochscope::ui
