#include "lab/lab_page.h"

#include "common/theme.h"
#include "lab/lab_parts.h"
#include "lab/part_view.h"
#include "workflow/lab_work.h"

#include <QHideEvent>

namespace epochscope::ui {
namespace {

/// Work on the open network or, if there is none, on the lab's own.
std::function<PartView::Work()> onEntrant(const studio::Studio& studio,
                                          lab::Report (*part)(const lab::Bench&, const lab::Entrant&)) {
    return [&studio, part] {
        return [part, opened = Opened{studio.design(), studio.dataset(), nullptr}](const lab::Bench& bench,
                                                                                   const Progress&) {
            return part(bench, entrantFor(opened.dataset ? &opened : nullptr));
        };
    };
}

} // namespace

LabPage::LabPage(studio::Studio& studio, QAction* leave) : m_studio(studio) {
    auto* bar = new QFrame;
    bar->setObjectName("bar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(space::normal, space::tight, space::loose, space::normal);
    auto* back = new QToolButton;
    back->setObjectName("leaveLab");
    back->setText(tr("‹  Back"));
    back->setFocusPolicy(Qt::TabFocus);
    connect(back, &QToolButton::clicked, leave, &QAction::trigger);
    row->addWidget(back);
    row->addWidget(plainLabel(tr("Device lab"), "heading"));
    row->addSpacing(space::wide);
    const QList<std::tuple<const char*, QString, QWidget*>> parts{
        {"cardsTab", tr("Devices"), createCards()},
        {"raceTab", tr("Race"), createRace()},
        {"scalingTab", tr("Speed-up"), createScaling()},
        {"kernelsTab", tr("Kernels"), kernelLab(studio, m_job)},
        {"profileTab", tr("Profile"), createProfile()},
        {"gpuTab", tr("What a GPU is"), gpuLesson(studio, m_job)}};
    QWidget* tabs = tabRow();
    for (const auto& [name, title, part] : parts) {
        connect(addTab(*tabs, name, title), &QToolButton::clicked, this,
                [this, index = m_parts->addWidget(part)] { m_parts->setCurrentIndex(index); });
    }
    row->addWidget(tabs);
    row->addStretch();

    m_parts->setContentsMargins(space::normal, space::normal, space::normal, 0);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    column->addWidget(m_parts, 1);
}

void LabPage::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_job.cancel();
    }
}

QWidget* LabPage::createCards() {
    return new PartView(
        m_studio, m_job, "card", tr("What each device can do"),
        tr("What its driver reports, and what small test kernels reach on it now."),
        [] { return [](const lab::Bench& bench, const Progress&) { return lab::measureCards(bench); }; });
}

QWidget* LabPage::createRace() {
    return new PartView(m_studio, m_job, "race", tr("The race"),
                        tr("The open network trains from the same seed on each device in turn, and then in a "
                           "plain C++ loop. With none open, a network of 256,128 learns small pictures."),
                        onEntrant(m_studio, [](const lab::Bench& bench, const lab::Entrant& entrant) {
                            return lab::race(bench, entrant, lab::usualRaceSeconds);
                        }));
}

QWidget* LabPage::createScaling() {
    auto* sweep = new ChoiceBox(choicesOf(lab::Sweep{}));
    explain(sweep, tr("What grows"), tr("Whether the layers get wider or the batch larger."));
    auto* view = new PartView(
        m_studio, m_job, "scaling", tr("Speed-up against size"),
        tr("How many times as fast each device trains as a baseline. Which baseline is meant matters "
           "greatly, so each has its own chart."),
        [sweep] {
            return [chosen = static_cast<lab::Sweep>(sweep->currentIndex())](const lab::Bench& bench,
                                                                             const Progress&) {
                return lab::measureScaling(bench, chosen, lab::usualLargestSize);
            };
        });
    view->addControl(sweep);
    return view;
}

QWidget* LabPage::createProfile() {
    return new PartView(m_studio, m_job, "profile", tr("Where a step spends its time"),
                        tr("Each stage of one step of the open network, timed by OpenCL's events. With none "
                           "open, it is the race's network."),
                        onEntrant(m_studio, lab::profile));
}

} // namespace epochscope::ui
