#pragma once

#include "studio/studio.h"

#include <QMenu>

namespace epochscope::ui {

/// An entry for each format, which asks where and exports the current run.
QMenu* exportMenu(studio::Studio& studio, QWidget* parent);

} // namespace epochscope::ui
