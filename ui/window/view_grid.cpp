#include "window/view_grid.h"

#include "charts/chart_panel.h"
#include "common/theme.h"
#include "explore/explore_cards.h"
#include "images/sample_card.h"
#include "inside/inside_cards.h"
#include "judge/judge_cards.h"
#include "microscope/microscope_card.h"
#include "outcome/outcome_panel.h"
#include "runs/runs_cards.h"

#include <QAction>
#include <QSettings>

namespace epochscope::ui {

ViewGrid::ViewGrid(studio::Studio& studio)
    : QSplitter(Qt::Vertical), m_studio(studio), m_editor(new NetworkEditor(studio)) {
    using enum View;
    addWidget(m_rows[0]);
    addWidget(m_rows[1]);
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_rows[0], m_rows[1]}) {
        splitter->setHandleWidth(space::normal);
        splitter->setChildrenCollapsible(false);
        connect(splitter, &QSplitter::splitterMoved, this, [this] { m_wasResized = true; });
    }
    auto* sample = new SampleCard(studio);
    // In the order of `View`.
    for (QWidget* card : std::initializer_list<QWidget*>{m_editor,
                                                         new OutcomePanel(studio),
                                                         surfaceCard(studio),
                                                         weightsCard(studio),
                                                         projectionCard(studio),
                                                         sample,
                                                         featureMapsCard(studio),
                                                         new MicroscopeCard(studio),
                                                         runsCard(studio),
                                                         effectsCard(studio),
                                                         confusionCard(studio),
                                                         curvesCard(studio),
                                                         responseCard(studio),
                                                         replicaCard(studio),
                                                         new ChartPanel(studio, studio::Quantity::Loss),
                                                         new ChartPanel(studio, studio::Quantity::Measure),
                                                         histogramsCard(studio),
                                                         healthCard(studio),
                                                         mistakesCard(studio, *sample),
                                                         baselinesCard(studio),
                                                         classesCard(studio),
                                                         importanceCard(studio)}) {
        addView(static_cast<View>(m_cards.size()), card);
    }
    addPage("networkPage", tr("Network"), {Network, Outcome, Surface, Error, Accuracy});
    addPage("insidePage", tr("Inside"), {Weights, Projection, Histograms, Health});
    addPage("microscopePage", tr("Microscope"), {Microscope});
    addPage("imagesPage", tr("Images"), {Sample, FeatureMaps, Accuracy, Mistakes});
    addPage("runsPage", tr("Runs"), {Runs, Effects, Error, Accuracy});
    addPage("judgePage", tr("Judge"), {Confusion, Curves, Baselines, Classes, Importance});
    addPage("explorePage", tr("Explore"), {Response, Replica, Error, Accuracy});
    m_wanted = m_pages.front();

    connect(&studio, &studio::Studio::designChanged, this, &ViewGrid::arrange);
    connect(&studio, &studio::Studio::lessonChanged, this, &ViewGrid::followLesson);
    connect(&studio, &studio::Studio::opened, this, [this] {
        m_lessonStep.reset();
        openOnly(m_pages.front());
        followLesson();
    });
}

void ViewGrid::addView(View view, QWidget* card) {
    m_rows.at(view < View::Error ? 0 : 1)->addWidget(m_cards[view] = card);
    card->hide();
    auto* action = new QAction(translated(describe(view).label), this);
    action->setObjectName(QString("view-") + describe(view).name);
    action->setCheckable(true);
    connect(action, &QAction::triggered, this, [this, view](bool opens) {
        studio::Views views = m_open;
        opens ? void(views.insert(view)) : void(views.erase(view));
        openOnly(views);
    });
    m_viewActions << action;
}

void ViewGrid::addPage(const char* name, const QString& title, const studio::Views& views) {
    m_pages.push_back(views);
    const QKeySequence keys(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + m_pages.size()));
    QAction* action = addAction(title, keys, this, [this, views] { openOnly(views); });
    action->setObjectName(name);
    action->setCheckable(true);
    QStringList labels;
    for (const View view : views) {
        labels << translated(describe(view).label);
    }
    action->setToolTip(
        plainTip(QString("%1 (%2)").arg(labels.join(", "), keys.toString(QKeySequence::NativeText))));
    m_pageActions << action;
}

void ViewGrid::followLesson() {
    const studio::LessonProgress* progress = m_studio.progress();
    if (progress == nullptr || std::exchange(m_lessonStep, progress->step()) == progress->step()) {
        return;
    }
    for (const LessonStep& step : std::span(m_studio.design().lesson->steps).first(progress->step() + 1)) {
        m_wanted = step.views.empty() ? m_wanted : studio::Views(step.views.begin(), step.views.end());
    }
    arrange();
}

void ViewGrid::openOnly(studio::Views views) {
    m_wanted = std::move(views);
    arrange();
}

studio::Views ViewGrid::suiting(studio::Views views) const {
    std::erase_if(views, [&](View view) {
        return !m_studio.dataset() || !studio::suits(view, m_studio.design(), m_studio.dataset()->encoding);
    });
    return views;
}

QString ViewGrid::sizesKey(const QSplitter& splitter) const {
    QString key = QString("sizes/%1/%2").arg(theme().zoom).arg(indexOf(const_cast<QSplitter*>(&splitter)));
    for (const View view : m_open) {
        key += QString("-") + describe(view).name;
    }
    return key;
}

void ViewGrid::rememberSizes() const {
    for (const QSplitter* splitter : m_wasResized ? std::vector<const QSplitter*>{this, m_rows[0], m_rows[1]}
                                                  : std::vector<const QSplitter*>()) {
        QSettings().setValue(sizesKey(*splitter), splitter->saveState());
    }
}

void ViewGrid::arrange() {
    // A page is of use only if one of its upper views is.
    const auto isOfUse = [&](const studio::Views& page) {
        return !suiting(page).empty() && *suiting(page).begin() < View::Error;
    };
    const bool isStranded = std::ranges::count(m_pages, m_wanted) > 0 && !isOfUse(m_wanted);
    const studio::Views open = suiting(isStranded || suiting(m_wanted).empty() ? m_pages.front() : m_wanted);
    for (qsizetype i = 0; i < m_pageActions.size(); ++i) {
        m_pageActions[i]->setChecked(open == suiting(m_pages[i]));
        m_pageActions[i]->setVisible(isOfUse(m_pages[i]) || !m_studio.dataset());
    }
    for (const auto& [view, card] : m_cards) {
        m_viewActions[static_cast<int>(view)]->setChecked(open.contains(view));
        m_viewActions[static_cast<int>(view)]->setEnabled(!suiting({view}).empty());
    }
    if (open == m_open) {
        return;
    }
    rememberSizes();
    m_wasResized = false;
    m_open = open;
    std::array<QList<int>, 2> shares;
    for (const auto& [view, card] : m_cards) {
        card->setVisible(open.contains(view));
        const bool isWide = view == View::Microscope || view == View::Runs || view == View::Curves ||
                            (view == View::Network && !open.contains(View::Surface));
        shares.at(view < View::Error ? 0 : 1) << (!open.contains(view) ? 0 : (isWide ? 6300 : 3700));
    }
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        m_rows.at(row)->setVisible(std::ranges::max(shares.at(row)) > 0);
        m_rows.at(row)->setSizes(shares.at(row));
    }
    setSizes(open.contains(View::Runs) ? QList{5400, 4600}
             : open.contains(View::Error) || open.contains(View::Network) || open.contains(View::Curves)
                 ? QList{6400, 3600}
                 : QList{5400, 4600});
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_rows[0], m_rows[1]}) {
        splitter->restoreState(QSettings().value(sizesKey(*splitter)).toByteArray());
    }
    if (isVisible()) {
        showEvent(nullptr);
    }
}

void ViewGrid::showEvent(QShowEvent*) {
    m_studio.changeInterest([&](studio::Interest& interest) { interest.views = m_open; });
}

void ViewGrid::hideEvent(QHideEvent*) {
    m_studio.changeInterest([](studio::Interest& interest) { interest.views.clear(); });
}

QWidget* createTabs(const ViewGrid& grid) {
    auto* tabs = new QWidget;
    tabs->setObjectName("tabs");
    auto* row = new QHBoxLayout(tabs);
    row->setContentsMargins(0, 2, space::normal, 0);
    row->setSpacing(2);
    row->addStretch();
    for (QAction* action : grid.pageActions()) {
        auto* button = new QToolButton(tabs);
        button->setDefaultAction(action);
        button->setObjectName(action->objectName());
        button->setFocusPolicy(Qt::TabFocus);
        QObject::connect(action, &QAction::visibleChanged, button,
                         [=] { button->setVisible(action->isVisible()); });
        button->setVisible(action->isVisible());
        row->addWidget(button);
    }
    return tabs;
}

} // namespace epochscope::ui
