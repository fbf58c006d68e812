#pragma once

#include "hopfield/hopfield_page.h"
#include "lesson/lesson_panel.h"
#include "settings/settings_panel.h"
#include "window/run_bar.h"
#include "window/view_grid.h"

namespace epochscope::ui {

/// The screen on which a network is designed and trained.
class Workbench : public QWidget {
    Q_OBJECT

public:
    /// `home` gets the first button. For presenting, few settings show.
    Workbench(studio::Studio& studio, QAction* home, bool presents = false);

    /// Opens the same views, at the same stage of the microscope.
    void takePlaceOf(const Workbench& other);

    [[nodiscard]] RunBar& runBar() const { return *m_runBar; }
    [[nodiscard]] SettingsPanel& settings() const { return *m_settings; }
    [[nodiscard]] ViewGrid& views() const { return *m_views; }
    [[nodiscard]] LessonPanel& lesson() const { return *m_lesson; }
    [[nodiscard]] HopfieldPage& hopfield() const { return *m_hopfield; }

private:
    RunBar* m_runBar;
    SettingsPanel* m_settings;
    ViewGrid* m_views;
    LessonPanel* m_lesson;
    HopfieldPage* m_hopfield;
};

} // namespace epochscope::ui
