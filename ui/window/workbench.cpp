#include "window/workbench.h"

#include "charts/chart_panel.h"
#include "common/theme.h"
#include "outcome/outcome_panel.h"

#include <QSettings>

namespace epochscope::ui {
namespace {

QSplitter* split(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                 const QList<int>& shares) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(space::normal);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes(shares);
    splitter->restoreState(QSettings().value(QString("sizes/") + name).toByteArray());
    return splitter;
}

} // namespace

Workbench::Workbench(studio::Studio& studio, QAction* gallery)
    : m_studio(studio), m_runBar(new RunBar(studio, gallery)), m_settings(new SettingsPanel(studio)),
      m_editor(new NetworkEditor(studio)) {
    auto* error = new ChartPanel(studio, studio::Quantity::Loss);
    auto* measure = new ChartPanel(studio, studio::Quantity::Measure);
    for (const ChartPanel* chart : {error, measure}) {
        connect(chart, &ChartPanel::failed, this, &Workbench::failed);
    }
    QSplitter* pictures = split("pictures", Qt::Horizontal, m_editor, new OutcomePanel(studio), {6300, 3700});
    QSplitter* charts = split("charts", Qt::Horizontal, error, measure, {5000, 5000});
    QSplitter* panels = split("panels", Qt::Horizontal, m_settings,
                              split("views", Qt::Vertical, pictures, charts, {6400, 3600}), {1, 10000});
    panels->setStretchFactor(1, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::normal);
    column->addWidget(m_runBar);
    auto* inset = new QHBoxLayout;
    inset->setContentsMargins(space::normal, 0, space::normal, 0);
    inset->addWidget(panels);
    column->addLayout(inset, 1);
    setFocusPolicy(Qt::ClickFocus);
}

void Workbench::rememberSizes() const {
    for (const QSplitter* splitter : isVisible() ? findChildren<QSplitter*>() : QList<QSplitter*>()) {
        QSettings().setValue("sizes/" + splitter->objectName(), splitter->saveState());
    }
}

void Workbench::showEvent(QShowEvent*) {
    m_studio.setWantsPictures(true);
}

void Workbench::hideEvent(QHideEvent*) {
    m_studio.setWantsPictures(false);
}

} // namespace epochscope::ui
