#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

#include <QCoreApplication>
#include <QPushButton>

namespace epochscope::ui {

/// A lesson's step: its text, its goal ticking itself off, and the way on and back.
class LessonPanel : public Card {
    Q_DECLARE_TR_FUNCTIONS(LessonPanel)

public:
    explicit LessonPanel(studio::Studio& studio);

    /// By so many steps, if there are that many.
    void move(int steps);

private:
    QToolButton* createMenu();
    void showStep();
    void showDots();
    void showGoal();
    void askToHandIn();
    [[nodiscard]] const LessonStep& step() const {
        return m_studio.design().lesson->steps[m_studio.progress()->step()];
    }

    studio::Studio& m_studio;
    ElidedLabel* m_name = new ElidedLabel("heading");
    QLabel* m_title = plainLabel({}, "heading");
    QLabel* m_text = plainLabel();
    ClearScroller* m_scroller = new ClearScroller;
    QFrame* m_goal = new QFrame;
    QLabel* m_verdict = plainLabel({}, "heading");
    QLabel* m_conditions = plainLabel();
    QLabel* m_dots = plainLabel({}, "muted");
    QPushButton* m_back = new QPushButton(tr("Back"));
    QPushButton* m_next = new QPushButton;
    QAction* m_solution = nullptr;
};

} // namespace epochscope::ui
