#pragma once

#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

/// Opens a window on samples that share their true class and their answer: as pictures, or as rows of their
/// table.
void showSamples(const studio::Studio& studio, std::vector<Mistake> samples, QWidget* parent);

} // namespace epochscope::ui
