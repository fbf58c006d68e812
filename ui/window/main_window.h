#pragma once

#include "studio/studio.h"
#include "window/banner.h"

#include <QMainWindow>
#include <QStackedWidget>

namespace epochscope::ui {

class Gallery;
class ImportPage;
class LabPage;
class PredictDialog;
class Workbench;

/// Switches among gallery, import page, workbench and lab, and handles files and messages for all.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    static constexpr QSize smallestPlanned{1280, 720};

    explicit MainWindow(studio::Studio& studio);

    void open(const QString& file, bool thenTrain);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createMenus();
    void followStudio();
    void showPage(QWidget* page);
    void showTitle();
    void showNotice();
    [[nodiscard]] Notice currentNotice();
    void showRefusal(const studio::Refusal& refusal);
    void announce(Notice::Kind kind, const QString& text);

    void askToOpen();
    void openPasted();
    void saveDesign(bool askWhere);
    QString askForProject(const QString& title);
    void askToSaveRun();
    void createViewMenu();
    void makeLesson();
    void present();
    void toggleLab();

    studio::Studio& m_studio;
    QAction* m_galleryAction = new QAction(this);
    QAction* m_labAction = new QAction(this);
    QList<QAction*> m_workbenchActions;
    QList<QAction*> m_trainingActions; ///< Those of the workbench that a Hopfield network has no use for.
    QList<QAction*> m_projectActions;  ///< Those that a lesson has no use for either.
    QAction* m_reviewAction = nullptr;
    Gallery* m_gallery;
    Workbench* m_workbench;
    ImportPage* m_import;
    PredictDialog* m_predict;
    LabPage* m_lab = nullptr; ///< Made when it is first wanted.
    QWidget* m_beforeLab = nullptr;
    QStackedWidget* m_pages = new QStackedWidget;
    Banner* m_banner = new Banner;
    std::optional<Notice> m_announcement; ///< Stands until the user acts or the run breaks.
    QTimer m_patience;                    ///< A wait is mentioned only if it outlasts this.
    bool m_isWaiting = false;
    bool m_runHasBroken = false;
    QString m_opening; ///< The file being read, if any.
};

} // namespace epochscope::ui
