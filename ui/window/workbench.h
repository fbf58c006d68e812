#pragma once

#include "editor/network_editor.h"
#include "settings/settings_panel.h"
#include "window/run_bar.h"

#include <QSplitter>

namespace epochscope::ui {

/// The screen on which a network is designed and trained. It remembers its panels' sizes.
class Workbench : public QWidget {
    Q_OBJECT

public:
    Workbench(studio::Studio& studio, QAction* gallery);

    [[nodiscard]] RunBar& runBar() const { return *m_runBar; }
    [[nodiscard]] SettingsPanel& settings() const { return *m_settings; }
    [[nodiscard]] NetworkEditor& editor() const { return *m_editor; }

    void rememberSizes() const;

signals:
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    studio::Studio& m_studio;
    RunBar* m_runBar;
    SettingsPanel* m_settings;
    NetworkEditor* m_editor;
};

} // namespace epochscope::ui
