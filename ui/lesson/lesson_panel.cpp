#include "lesson/lesson_panel.h"

#include "common/file_dialogs.h"
#include "common/number_text.h"
#include "common/theme.h"

#include <QMenu>
#include <QScrollBar>

namespace epochscope::ui {
namespace {

QString measureText(Measure measure, double value) {
    if (isShare(measure)) {
        return valueText(100 * value) + '%';
    }
    return value >= 1000 && value < 1e15 ? countText(static_cast<std::uint64_t>(value)) : valueText(value);
}

QString conditionText(bool holds, const QString& text) {
    return (holds ? "✓  " : "○  ") + text;
}

} // namespace

LessonPanel::LessonPanel(studio::Studio& studio) : Card({}), m_studio(studio) {
    setAccessibleName(tr("Lesson"));
    header().itemAt(0)->widget()->hide();
    m_name->setObjectName("lessonName");
    header().addWidget(m_name, 1);
    header().addWidget(createMenu());
    m_title->setFont(scaledFont(1.12));
    m_title->setObjectName("stepTitle");
    m_text->setObjectName("stepText");
    m_verdict->setObjectName("verdict");
    m_conditions->setFont(smallFont());
    auto* page = new QWidget;
    auto* words = new QVBoxLayout(page);
    words->setContentsMargins({});
    words->addWidget(m_title);
    words->addWidget(m_text);
    words->addStretch();
    m_scroller->setContent(page);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setFocusPolicy(Qt::TabFocus);
    m_goal->setObjectName("well");
    auto* goal = new QVBoxLayout(m_goal);
    goal->setContentsMargins(space::normal, space::tight, space::normal, space::normal);
    goal->setSpacing(2);
    goal->addWidget(m_verdict);
    goal->addWidget(m_conditions);
    for (QLabel* label : {m_title, m_text, m_conditions}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    m_back->setObjectName("lessonBack");
    m_next->setObjectName("lessonNext");
    explain(m_back, tr("Previous step"), tr("Back to the step before. (Page Up)"));
    explain(m_next, tr("Next step"), tr("On to the next step, whether or not the goal is met. (Page Down)"));
    m_dots->setAlignment(Qt::AlignCenter);
    auto* foot = new QHBoxLayout;
    foot->addWidget(m_back);
    foot->addWidget(m_dots, 1);
    foot->addWidget(m_next);
    body().addWidget(m_scroller, 1);
    body().addWidget(m_goal);
    body().addSpacing(2);
    body().addLayout(foot);

    addAction(tr("Previous step"), Qt::Key_PageUp, this, [this] { move(-1); });
    addAction(tr("Next step"), Qt::Key_PageDown, this, [this] { move(1); });
    connect(m_back, &QPushButton::clicked, this, [this] { move(-1); });
    connect(m_next, &QPushButton::clicked, this,
            [this] { &step() == &m_studio.design().lesson->steps.back() ? askToHandIn() : move(1); });
    connect(&studio, &studio::Studio::lessonChanged, this, &LessonPanel::showStep);
    connect(&studio, &studio::Studio::runChanged, this, &LessonPanel::showGoal);
    hide();
}

QToolButton* LessonPanel::createMenu() {
    QToolButton* button = iconButton("more", tr("More about the lesson"),
                                     tr("See a solution, start again, or hand in your work."));
    button->setPopupMode(QToolButton::InstantPopup);
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    m_solution = menu->addAction(tr("Set up a &solution"), &m_studio, &studio::Studio::showSolution);
    m_solution->setObjectName("solution");
    menu->addAction(tr("&Put the network back as it came"), this, [this] { m_studio.restartLesson(false); });
    menu->addAction(tr("&Forget my progress"), this, [this] { m_studio.restartLesson(true); });
    menu->addSeparator();
    menu->addAction(tr("&Hand in…"), this, &LessonPanel::askToHandIn);
    return button;
}

void LessonPanel::move(int steps) {
    if (m_studio.progress() != nullptr) {
        m_studio.goToStep(m_studio.progress()->step() + steps);
    }
}

void LessonPanel::askToHandIn() {
    const QString file = askSaveFile(this, tr("Hand in the goals that you met"),
                                     QString::fromStdString(m_studio.design().title),
                                     QString(projectExtension).mid(1), tr("Projects"));
    if (!file.isEmpty()) {
        m_studio.handIn(toPath(file));
    }
}

void LessonPanel::showStep() {
    const studio::LessonProgress* progress = m_studio.progress();
    setVisible(progress != nullptr);
    if (progress == nullptr) {
        return;
    }
    m_name->setText(QString::fromStdString(m_studio.design().title));
    m_title->setText(QString::fromStdString(step().title));
    m_title->setVisible(!step().title.empty());
    if (const QString text = QString::fromStdString(step().text); text != m_text->text()) {
        m_text->setText(text);
        m_scroller->verticalScrollBar()->setValue(0);
    }
    m_solution->setEnabled(step().goal && !step().goal->solution.is_null());
    const bool isLast = &step() == &m_studio.design().lesson->steps.back();
    m_back->setEnabled(progress->step() > 0);
    m_next->setText(isLast ? tr("Hand in…") : tr("Next"));
    m_next->setEnabled(!isLast || progress->metCount() > 0);
    setStyleFlag(m_next, "primary", !isLast && (!step().goal || progress->isMet(progress->step())));
    showDots();
    showGoal();
}

void LessonPanel::showDots() {
    const studio::LessonProgress& progress = *m_studio.progress();
    m_dots->setText(tr("%1 of %2").arg(progress.step() + 1).arg(m_studio.design().lesson->steps.size()));
    m_dots->setToolTip(
        plainTip(tr("Goals met: %1 of %2.").arg(progress.metCount()).arg(progress.goalCount())));
}

void LessonPanel::showGoal() {
    if (m_studio.progress() == nullptr) {
        return;
    }
    m_goal->setVisible(step().goal.has_value());
    if (!step().goal) {
        return;
    }
    const bool isMet = m_studio.progress()->isMet(m_studio.progress()->step());
    const Standing standing = m_studio.snapshot().standing.value_or(Standing());
    QStringList lines;
    for (const Bound& bound : step().goal->bounds) {
        const bool isExact = std::ranges::any_of(step().goal->bounds, [&](const Bound& other) {
            return other.measure == bound.measure && other.limit == bound.limit &&
                   other.isUpper != bound.isUpper;
        });
        QString text =
            (isExact || (bound.isUpper && bound.limit == 0) ? tr("%1: %2")
                                                            : (bound.isUpper ? tr("%1 ≤ %2") : tr("%1 ≥ %2")))
                .arg(translated(describe(bound.measure).label), measureText(bound.measure, bound.limit));
        if (!isMet && standing.measures.contains(bound.measure)) {
            text += tr(", now %1").arg(measureText(bound.measure, standing.measures.at(bound.measure)));
        }
        lines << conditionText(
            isMet || (standing.holds(bound) && (!isExact || standing.holds({.measure = bound.measure,
                                                                            .isUpper = !bound.isUpper,
                                                                            .limit = bound.limit}))),
            text);
    }
    for (const auto& [control, choice] : step().goal->with) {
        lines << conditionText(
            isMet || standing.has(control, choice),
            QString("%1: %2").arg(
                translated(std::ranges::find(lessonControls(), control, &Choice::name)->label),
                QString::fromStdString(choice)));
    }
    lines.removeDuplicates();
    m_verdict->setText(isMet ? tr("You have met this goal") : tr("Your goal"));
    m_conditions->setText(lines.join('\n'));
    setStyleFlag(m_goal, "met", isMet);
}

} // namespace epochscope::ui
