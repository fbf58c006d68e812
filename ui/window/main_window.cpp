#include "window/main_window.h"

#include "common/file_dialogs.h"
#include "common/theme.h"
#include "common/undo_router.h"
#include "gallery/gallery.h"
#include "import/import_page.h"
#include "lab/lab_page.h"
#include "lesson/lesson_editor.h"
#include "predict/predict_dialog.h"
#include "studio/experiments.h"
#include "studio/recovery.h"
#include "window/presenter.h"
#include "window/recent_files.h"
#include "window/run_notice.h"
#include "window/workbench.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>

namespace epochscope::ui {

using studio::Studio;
using Kind = Notice::Kind;

MainWindow::MainWindow(Studio& studio)
    : m_studio(studio), m_gallery(new Gallery), m_workbench(new Workbench(studio, m_galleryAction)),
      m_import(new ImportPage(studio)), m_predict(new PredictDialog(studio, this)) {
    m_pages->addWidget(m_gallery);
    m_pages->addWidget(m_import);
    m_pages->addWidget(m_workbench);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_pages, 1);
    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(space::normal, space::normal, space::normal, space::normal);
    foot->addWidget(m_banner);
    column->addLayout(foot);

    setWindowIcon(icon("logo"));
    setAcceptDrops(true);
    qApp->installEventFilter(new UndoRouter(this));
    const QSize room = screen()->availableSize();
    resize(smallestPlanned.expandedTo(room * 0.75).boundedTo(room));
    restoreGeometry(QSettings().value("geometry").toByteArray());
    m_patience.setSingleShot(true);
    m_patience.setInterval(200);
    createMenus();
    followStudio();
    showPage(m_gallery);
}

void MainWindow::toggleLab() {
    if (m_lab == nullptr) {
        m_lab = new LabPage(m_studio, m_labAction);
        m_pages->addWidget(m_lab);
    }
    showPage(m_lab->isVisible() ? m_beforeLab : m_lab);
}

void MainWindow::makeLesson() {
    auto* editor = new LessonEditor(m_studio, m_workbench->views().openViews(), this);
    connect(editor, &LessonEditor::saved, this, [this](const QString& file) { open(file, false); });
    editor->open();
}

void MainWindow::present() {
    hide();
    connect(Presenter::open(m_studio, *m_workbench, *screen()), &Presenter::closed, this,
            [this](const Workbench& presented) {
                m_workbench->takePlaceOf(presented);
                // The presenter's views may have looked at other samples than these.
                m_studio.announceAll();
                show();
                activateWindow();
            });
}

void MainWindow::followStudio() {
    connect(m_gallery, &Gallery::exampleChosen, this, &MainWindow::open);
    connect(m_gallery, &Gallery::recentChosen, this, [this](const QString& file) { open(file, false); });
    connect(m_gallery, &Gallery::workWanted, m_galleryAction, &QAction::trigger);
    connect(m_gallery, &Gallery::labWanted, this, &MainWindow::toggleLab);
    connect(m_gallery, &Gallery::fileWanted, this, &MainWindow::askToOpen);
    connect(&m_workbench->settings(), &SettingsPanel::fileWanted, this, &MainWindow::askToOpen);
    connect(&m_workbench->settings(), &SettingsPanel::reviewWanted, m_reviewAction, &QAction::trigger);
    connect(m_import, &ImportPage::accepted, this, [this] { showPage(m_workbench); });

    connect(&m_studio, &Studio::opened, this, [this](const QString& file, bool isNewData) {
        m_opening.clear();
        if (!file.isEmpty() && !file.startsWith(':')) {
            addRecentFile(file);
        }
        showPage(isNewData ? static_cast<QWidget*>(m_import) : m_workbench);
    });
    for (const auto signal : {&Studio::designChanged, &Studio::hopfieldChanged}) {
        connect(&m_studio, signal, this, [this] {
            m_announcement.reset();
            showTitle();
            showNotice();
        });
    }
    connect(&m_studio, &Studio::handedIn, this, [this](const QString& project) {
        announce(Kind::Done, tr("Saved your work as %1. Give that file to your teacher.")
                                 .arg(QDir::toNativeSeparators(project)));
    });
    connect(&m_studio, &Studio::refused, this, &MainWindow::showRefusal);
    connect(&m_studio, &Studio::recovered, this, [this] {
        announce(Kind::Done, tr("EpochScope did not close last time. Your work is back, with its runs."));
    });
    connect(&m_studio.experiments(), &studio::Experiments::done, this,
            [this](const QString& message, const QString& file) {
                if (file.endsWith(projectExtension)) {
                    addRecentFile(file);
                }
                announce(Kind::Done, message);
            });
    connect(&m_studio.experiments().job(), &studio::BackgroundJob::busyChanged, this, [this] {
        m_announcement = m_studio.experiments().job().isBusy() ? std::nullopt : m_announcement;
        showNotice();
    });
    connect(&m_studio.experiments().job(), &studio::BackgroundJob::progressed, m_banner,
            &Banner::setProgress);
    connect(&m_studio, &Studio::runSaved, this, [this](const QString& project, qint64 run) {
        addRecentFile(project);
        announce(Kind::Done,
                 tr("Saved as run %1 of %2.").arg(QString::number(run), QDir::toNativeSeparators(project)));
    });
    for (const QAction* action : m_workbench->runBar().actions()) {
        connect(action, &QAction::triggered, this, [this] { m_announcement.reset(); });
    }
    connect(&m_studio, &Studio::runChanged, this, [this] {
        const bool hasBroken = m_studio.snapshot().state > studio::Snapshot::State::Finished;
        if (!std::exchange(m_runHasBroken, hasBroken) && hasBroken) {
            m_announcement.reset();
        }
        showNotice();
    });
    connect(&m_studio, &Studio::devicesChanged, this, &MainWindow::showNotice);
    connect(&m_studio.loader(), &studio::BackgroundJob::busyChanged, this, &MainWindow::showNotice);
    connect(&m_studio.loader(), &studio::BackgroundJob::progressed, m_banner, &Banner::setProgress);
    connect(&m_studio.document().undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
    connect(&m_patience, &QTimer::timeout, this, &MainWindow::showNotice);
}

void MainWindow::showPage(QWidget* page) {
    m_gallery->showRecent(recentFiles(m_studio.isOpen() ? 1 : 0),
                          m_studio.isOpen() ? QString::fromStdString(m_studio.design().title).simplified()
                                            : QString());
    m_gallery->showProgress();
    m_pages->setCurrentWidget(page);
    m_beforeLab = page == m_lab ? m_beforeLab : page;
    page->setFocus();
    m_galleryAction->setEnabled(m_studio.isOpen());
    const bool trains = page == m_workbench && m_studio.dataset();
    m_reviewAction->setEnabled(
        page == m_import || (trains && !m_studio.design().lesson && !isDrawn(m_studio.design().data.source)));
    menuBar()->cornerWidget()->setVisible(trains);
    for (QAction* action : m_trainingActions + m_workbench->views().pageActions()) {
        action->setEnabled(trains);
    }
    for (QAction* action : std::as_const(m_projectActions)) {
        action->setEnabled(trains && !m_studio.project().empty());
    }
    for (QAction* action : std::as_const(m_workbenchActions)) {
        action->setEnabled(page == m_workbench);
    }
    showTitle();
    showNotice();
}

void MainWindow::showTitle() {
    const QString title =
        QString::fromStdString(m_studio.design().title).simplified().replace("[*]", "[*][*]");
    setWindowTitle(m_pages->currentWidget() != m_gallery && m_studio.isOpen()
                       ? tr("%1[*] – EpochScope").arg(title)
                       : tr("EpochScope[*]"));
    setWindowModified(!m_studio.document().undoStack().isClean() && !m_studio.design().lesson);
}

void MainWindow::announce(Kind kind, const QString& text) {
    m_announcement = {kind, text, tr("OK"), [this] {
                          m_announcement.reset();
                          showNotice();
                      }};
    showNotice();
}

void MainWindow::showNotice() {
    const bool isPreparing = m_studio.dataset() && m_studio.deviceIndex() &&
                             m_studio.snapshot().state == studio::Snapshot::State::Preparing;
    if (const bool waits = m_studio.loader().isBusy() || isPreparing;
        std::exchange(m_isWaiting, waits) != waits && waits) {
        m_patience.start();
    }
    m_banner->display(currentNotice());
}

Notice MainWindow::currentNotice() {
    if (m_announcement) {
        return *m_announcement;
    }
    if (studio::Experiments& experiments = m_studio.experiments(); experiments.job().isBusy()) {
        return {Kind::Busy, experiments.jobText(), tr("Cancel"),
                [&experiments] { experiments.job().cancel(); }};
    }
    if (m_isWaiting && !m_patience.isActive()) {
        return m_studio.loader().isBusy() ? Notice{Kind::Busy, tr("Reading the data…"), tr("Cancel"),
                                                   [this] {
                                                       m_opening.clear();
                                                       m_studio.loader().cancel();
                                                   }}
                                          : Notice{Kind::Busy, tr("Preparing the device. The first time, its "
                                                                  "kernels take a few seconds to compile…")};
    }
    const bool hasNoDevice = m_studio.devices().empty() && !m_studio.deviceAdvice().isEmpty();
    if (hasNoDevice || m_pages->currentWidget() == m_gallery) {
        return {hasNoDevice ? Kind::Problem : Kind::Hint, m_studio.deviceAdvice()};
    }
    if (m_pages->currentWidget() == m_lab) {
        return {Kind::Hint, tr("Everything here is measured on this machine. Measuring pauses training, and "
                               "other busy programs lower the figures.")};
    }
    if (m_pages->currentWidget() == m_import && m_studio.dataset()) {
        return {Kind::Hint, m_studio.dataset()->encoding.imageShape.empty()
                                ? tr("Check that the target is what you want to predict. Click a type or a "
                                     "role to change it.")
                                : tr("These are the images as the network will see them.")};
    }
    return runNotice(m_studio, [this] { askToSaveRun(); });
}

void MainWindow::showRefusal(const studio::Refusal& refusal) {
    const QString file = std::exchange(m_opening, {});
    if (file.isEmpty() && m_workbench->isVisible() &&
        m_workbench->settings().showMistake(refusal.field, refusal.message)) {
        return;
    }
    announce(Kind::Problem, refusal.message);
}

void MainWindow::open(const QString& file, bool thenTrain) {
    if (!file.isEmpty()) {
        m_announcement.reset();
        m_opening = file;
        m_studio.open(toPath(file), thenTrain);
    }
}

void MainWindow::askToOpen() {
    open(askOpenFile(this, tr("Open data, a design or a project")), false);
}

void MainWindow::openPasted() {
    const QString text = QApplication::clipboard()->text();
    try {
        if (!text.trimmed().contains('\n')) {
            throw InputError(
                tr("The clipboard holds no table. Copy some rows in a spreadsheet first.").toStdString());
        }
        open(qString(studio::keepPastedTable(text)), false);
    } catch (const std::exception& error) {
        announce(Kind::Problem, error.what());
    }
}

void MainWindow::saveDesign(bool askWhere) {
    commitTyping();
    QString file = qString(m_studio.document().file());
    if (askWhere || file.isEmpty()) {
        file = askSaveFile(this, tr("Save design"), QString::fromStdString(m_studio.design().title), "json",
                           tr("Designs"));
    }
    try {
        if (!file.isEmpty()) {
            m_studio.document().save(toPath(file));
            addRecentFile(file);
            announce(Kind::Done, tr("Saved the design as %1.").arg(QDir::toNativeSeparators(file)));
        }
    } catch (const std::exception& error) {
        announce(Kind::Problem, error.what());
    }
}

QString MainWindow::askForProject(const QString& title) {
    return askSaveFile(this, title, QString::fromStdString(m_studio.design().title),
                       QString(projectExtension).mid(1), tr("Projects"), true);
}

void MainWindow::askToSaveRun() {
    const QString project = askForProject(tr("Add the run to a project"));
    if (!project.isEmpty()) {
        m_studio.saveRun(toPath(project));
    }
}

void MainWindow::closeEvent(QCloseEvent*) {
    m_studio.setTraining(false);
    m_studio.keepUnsavedDesign();
    QSettings().setValue("geometry", saveGeometry());
    m_workbench->views().rememberSizes();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFile(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    open(droppedFile(*event), false);
}

} // namespace epochscope::ui
