#pragma once

#include "window/workbench.h"

namespace epochscope::ui {

/// The workbench on a whole screen, in large type and thick lines, for a projector. Widgets take their
/// sizes from the font as they are made, so it has a workbench of its own.
class Presenter : public QWidget {
    Q_OBJECT

public:
    /// Shows itself on `screen`, and deletes itself when it is closed.
    static Presenter* open(studio::Studio& studio, const Workbench& from, QScreen& screen);

signals:
    void closed(const epochscope::ui::Workbench& presented);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    explicit Presenter(studio::Studio& studio);

    QAction* m_leave = new QAction(this);
    Workbench* m_workbench = nullptr;
};

} // namespace epochscope::ui
