#pragma once

#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

struct ScreenshotWish {
    QString file;
    bool opensFile = false;
    bool trains = false;
    std::optional<double> afterSeconds; ///< Of training. Otherwise it waits for the run's end.
};

/// Saves the window when it has something to show, then ends the application with the command
/// line's exit status.
void screenshotAndExit(QWidget& window, studio::Studio& studio, const ScreenshotWish& wish);

} // namespace epochscope::ui
