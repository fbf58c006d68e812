#pragma once

#include "studio/studio.h"

#include <QTimer>
#include <QToolButton>

namespace epochscope::ui {

/// Appears beside the picker when a trial shows another device to be at least twice as fast.
class DeviceHint : public QToolButton {
    Q_OBJECT

public:
    /// Trials run only while `picker` is in sight.
    DeviceHint(studio::Studio& studio, QWidget& picker);

private:
    void forget();
    void tryDevices();

    studio::Studio& m_studio;
    QWidget& m_picker;
    QTimer m_calm; ///< Runs out once the design has stood for a while.
    bool m_hasTried = false;
    std::size_t m_faster = 0;
    studio::BackgroundJob m_trial;
};

} // namespace epochscope::ui
