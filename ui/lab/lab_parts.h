#pragma once

#include "studio/studio.h"

#include <QWidget>

// The parts of the lab that have more than a report to show.
namespace epochscope::ui {

QWidget* kernelLab(studio::Studio& studio, studio::BackgroundJob& job);
QWidget* gpuLesson(studio::Studio& studio, studio::BackgroundJob& job);

} // namespace epochscope::ui
