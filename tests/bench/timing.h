#pragma once

#include "common/theme.h"
#include "training/stopwatch.h"
#include "workflow/session.h"

#include <QApplication>
#include <QTemporaryDir>

namespace epochscope {

/// The studio's application, with a home of its own.
class TimingProgram {
public:
    TimingProgram(int& argc, char** argv) {
        qputenv("XDG_CONFIG_HOME", QFile::encodeName(home()));
        qputenv("XDG_DATA_HOME", QFile::encodeName(home()));
        prepareDrivers();
        m_application.emplace(argc, argv);
        ui::applyTheme(false);
    }

    [[nodiscard]] QString home() const { return m_home.path(); }

private:
    QTemporaryDir m_home;
    std::optional<QApplication> m_application;
};

inline double secondsUntil(const std::function<bool()>& condition) {
    const Stopwatch clock;
    while (!condition()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return clock.seconds();
}

} // namespace epochscope
