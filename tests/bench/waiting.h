#pragma once

#include "training/stopwatch.h"

#include <QApplication>

namespace epochscope {

inline double secondsUntil(const std::function<bool()>& condition) {
    const Stopwatch clock;
    while (!condition()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return clock.seconds();
}

} // namespace epochscope
