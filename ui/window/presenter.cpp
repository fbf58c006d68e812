#include "window/presenter.h"

#include "common/theme.h"

#include <QAction>
#include <QKeyEvent>
#include <QScreen>

namespace epochscope::ui {

Presenter* Presenter::open(studio::Studio& studio, const Workbench& from, QScreen& screen) {
    setZoom(std::clamp(std::min(screen.size().height() / 600.0, screen.size().width() / 1060.0), 1.2, 3.0));
    auto* presenter = new Presenter(studio);
    studio.announceAll();
    presenter->m_workbench->takePlaceOf(from);
    presenter->setGeometry(screen.geometry());
    presenter->showFullScreen();
    presenter->activateWindow();
    presenter->m_workbench->setFocus();
    return presenter;
}

Presenter::Presenter(studio::Studio& studio) {
    setObjectName("page");
    setAttribute(Qt::WA_StyledBackground);
    setAttribute(Qt::WA_DeleteOnClose);
    setAttribute(Qt::WA_QuitOnClose, false);
    setWindowTitle(tr("Presenting – EpochScope"));
    m_leave->setText(tr("Stop presenting"));
    m_leave->setIcon(icon("close"));
    m_leave->setShortcuts({Qt::Key_Escape, Qt::Key_F11});
    connect(m_leave, &QAction::triggered, this, &QWidget::close);
    addAction(m_leave);
    m_workbench = new Workbench(studio, m_leave, true);

    const auto add = [this](const QList<QKeySequence>& keys, const auto& command) {
        addAction(QString(), this, command)->setShortcuts(keys);
    };
    const auto runActions = m_workbench->runBar().actions();
    add({Qt::Key_Space}, [=, this, &studio] {
        studio.design().hopfield ? m_workbench->hopfield().recall() : runActions[0]->trigger();
    });
    add({Qt::Key_S}, [=] { runActions[1]->trigger(); });
    add({Qt::Key_R}, [=] { runActions[2]->trigger(); });
    add({Qt::Key_N, Qt::Key_Right}, [this] { m_workbench->lesson().move(1); });
    add({Qt::Key_B, Qt::Key_Left}, [this] { m_workbench->lesson().move(-1); });

    auto* hint = new ElidedLabel("muted");
    hint->setFont(smallFont());
    const QString keys =
        QStringList{studio.design().hopfield ? tr("Space: recall")
                                             : tr("Space: train or pause · S: step · R: reset"),
                    studio.design().lesson ? tr("→ next · ← back · Esc: leave") : tr("Esc: leave")}
            .join(" · ");
    const auto showHint = [=, this, &studio] {
        const bool hasStages = m_workbench->views().openViews().contains(View::Microscope);
        hint->setText(studio.snapshot().message.empty()
                          ? (hasStages ? tr("Alt+→: next stage · ") : QString()) + keys
                          : QString::fromStdString(studio.snapshot().message));
    };
    connect(&studio, &studio::Studio::runChanged, this, showHint);
    connect(&studio, &studio::Studio::refused, this,
            [hint](const studio::Refusal& refusal) { hint->setText(refusal.message); });
    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(space::loose, 0, 0, space::tight);
    foot->addWidget(hint, 1);
    if (!studio.design().hopfield) {
        foot->addWidget(createTabs(m_workbench->views()));
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::tight);
    column->addWidget(m_workbench, 1);
    column->addLayout(foot);
}

void Presenter::keyPressEvent(QKeyEvent* event) {
    // A field passes on the Enter that ends its edit. The keys are then the presenter's again.
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        m_workbench->setFocus();
    }
}

void Presenter::closeEvent(QCloseEvent*) {
    // Hidden first, or that would take back the views that the main window asks for.
    hide();
    setZoom(1);
    emit closed(*m_workbench);
}

} // namespace epochscope::ui
