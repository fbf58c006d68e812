#pragma once

#include "studio/studio.h"

#include <QStackedWidget>

namespace epochscope::ui {

/// The device lab: a tab for each part.
class LabPage : public QWidget {
    Q_OBJECT

public:
    /// `leave` gets the first button.
    LabPage(studio::Studio& studio, QAction* leave);

protected:
    /// Nothing is measured behind the user's back.
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* createCards();
    QWidget* createRace();
    QWidget* createScaling();
    QWidget* createProfile();

    studio::Studio& m_studio;
    QStackedWidget* m_parts = new QStackedWidget;
    studio::BackgroundJob m_job;
};

} // namespace epochscope::ui
