// The main window's menus.
#include "common/file_dialogs.h"
#include "common/theme.h"
#include "gallery/gallery.h"
#include "import/import_page.h"
#include "judge/judge_cards.h"
#include "predict/predict_dialog.h"
#include "runs/runs_cards.h"
#include "studio/experiments.h"
#include "window/export_menu.h"
#include "window/main_window.h"
#include "window/workbench.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace epochscope::ui {

using studio::Studio;

void MainWindow::createMenus() {
    m_galleryAction->setText(tr("&Gallery"));
    m_galleryAction->setIcon(icon("gallery"));
    m_galleryAction->setShortcut(Qt::CTRL | Qt::Key_G);
    m_galleryAction->setToolTip(tr("To the gallery of examples and back (Ctrl+G)"));
    connect(m_galleryAction, &QAction::triggered, this,
            [this] { showPage(m_workbench->isVisible() ? static_cast<QWidget*>(m_gallery) : m_workbench); });

    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(m_galleryAction);
    file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::askToOpen);
    file->addAction(tr("Open a &folder of images…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                    [this] { open(askOpenFolder(this), false); });
    file->addAction(tr("Open &pasted cells"), QKeySequence::Paste, this, &MainWindow::openPasted);
    m_reviewAction = file->addAction(tr("Review the &data"), Qt::CTRL | Qt::Key_D, this, [this] {
        showPage(m_import->isVisible() ? static_cast<QWidget*>(m_workbench) : m_import);
    });
    file->addSeparator();
    m_workbenchActions << file->addAction(tr("&Save design"), QKeySequence::Save, this, [this] {
        saveDesign(false);
    }) << file->addAction(tr("Save design &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] {
        saveDesign(true);
    }) << file->addAction(tr("Make a &lesson of this…"), Qt::CTRL | Qt::Key_M, this, &MainWindow::makeLesson);
    m_trainingActions << file->addAction(tr("Save &run to a project…"), Qt::CTRL | Qt::Key_R, this,
                                         &MainWindow::askToSaveRun);
    m_projectActions << file->addAction(
        tr("Save all r&uns to a project…"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, this, [this] {
            if (const QString project = askForProject(tr("Add all runs to a project")); !project.isEmpty()) {
                m_studio.experiments().saveAllRuns(toPath(project));
            }
        });
    m_trainingActions << file->addAction(tr("Save a repor&t…"), Qt::CTRL | Qt::Key_H, this,
                                         [this] { askToSaveReport(m_studio, this); });
    m_trainingActions << file->addMenu(exportMenu(m_studio, this));
    m_projectActions << file->addAction(tr("&Import weights…"), this, [this] {
        if (const QString weights = askOpenFile(this, tr("Import a safetensors file")); !weights.isEmpty()) {
            m_studio.importWeights(toPath(weights));
        }
    });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    QUndoStack& edits = m_studio.document().undoStack();
    edit->addActions({edits.createUndoAction(this), edits.createRedoAction(this)});
    edit->actions().front()->setShortcuts(QKeySequence::Undo);
    edit->actions().back()->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    edit->addSeparator();
    m_trainingActions << edit->addAction(tr("&Add a layer"), Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                                         &m_workbench->views().editor(),
                                         [this] { m_workbench->views().editor().addLayer(); })
                      << edit->addAction(tr("&Type the layers"), Qt::CTRL | Qt::Key_L,
                                         &m_workbench->views().editor(), &NetworkEditor::focusSizes);

    QAction* keepLearning =
        edit->addAction(tr("&Keep what was learnt"), Qt::CTRL | Qt::Key_K, &m_studio, &Studio::keepLearning);
    connect(&m_studio, &Studio::runChanged, this,
            [=, this] { keepLearning->setEnabled(m_studio.canKeepLearning()); });
    keepLearning->setEnabled(false);

    QMenu* run = menuBar()->addMenu(tr("&Run"));
    run->addActions(m_workbench->runBar().actions());
    run->addSeparator();
    m_trainingActions << run->addAction(tr("Pre&dict…"), Qt::CTRL | Qt::Key_P, this, [this] {
        m_predict->show();
        m_predict->activateWindow();
    });
    const auto onRunsPage = [this](const auto& command) {
        return [this, command] {
            m_workbench->views().findChild<QAction*>("runsPage")->trigger();
            command();
        };
    };
    m_projectActions << run->addAction(tr("S&weep…"), Qt::CTRL | Qt::Key_W, this,
                                       onRunsPage([this] { askToSweep(m_studio, this); }))
                     << run->addAction(tr("&Find a rate"), Qt::CTRL | Qt::Key_F, this,
                                       onRunsPage([this] { m_studio.experiments().findRate(); }));

    createViewMenu();

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About"), this, [this] {
        QMessageBox::about(
            this, tr("About EpochScope"),
            tr("EpochScope %1\nDesign a neural network and watch any OpenCL device train it.\n\nIts own code "
               "is under the MIT licence. With Qt Charts, this program is under the GPL, version "
               "3.\n\nFashion-MNIST is by Xiao, Rasul and Vollgraf of Zalando Research.")
                .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::createViewMenu() {
    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addActions(m_workbench->views().pageActions());
    view->addSeparator();
    QMenu* panels = view->addMenu(tr("P&anels"));
    panels->addActions(m_workbench->views().viewActions());
    m_trainingActions << panels->menuAction();
    view->addSeparator();
    m_workbenchActions << view->addAction(tr("&Present"), Qt::Key_F11, this, &MainWindow::present);
    m_labAction->setText(tr("Device &lab"));
    m_labAction->setShortcut(Qt::CTRL | Qt::Key_B);
    connect(m_labAction, &QAction::triggered, this, &MainWindow::toggleLab);
    view->addAction(m_labAction);
    QAction* dark = view->addAction(tr("&Dark theme"), Qt::CTRL | Qt::Key_T, this, [](bool on) {
        QSettings().setValue("dark", on);
        applyTheme(on);
    });
    dark->setCheckable(true);
    dark->setChecked(theme().isDark);
    menuBar()->setCornerWidget(createTabs(m_workbench->views()));
    // A menu bar measures its corner only when it is given one, or is resized.
    for (const QAction* page : m_workbench->views().pageActions()) {
        connect(page, &QAction::visibleChanged, this,
                [this] { menuBar()->setCornerWidget(menuBar()->cornerWidget()); });
    }
}

} // namespace epochscope::ui
