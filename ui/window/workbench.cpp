#include "window/workbench.h"

#include "common/theme.h"

#include <QSlider>

namespace epochscope::ui {

Workbench::Workbench(studio::Studio& studio, QAction* home, bool presents)
    : m_runBar(new RunBar(studio, home)), m_settings(new SettingsPanel(studio, presents)),
      m_views(new ViewGrid(studio)), m_lesson(new LessonPanel(studio)), m_hopfield(new HopfieldPage(studio)) {
    auto* side = new QWidget;
    auto* sideColumn = new QVBoxLayout(side);
    sideColumn->setContentsMargins({});
    sideColumn->setSpacing(space::normal);
    sideColumn->addWidget(m_lesson, 1);
    sideColumn->addWidget(m_settings);
    auto* inset = new QHBoxLayout;
    inset->setContentsMargins(space::normal, 0, space::normal, 0);
    inset->addWidget(side);
    inset->addWidget(m_views, 1);
    inset->addWidget(m_hopfield, 1);
    m_hopfield->hide();
    m_runBar->findChild<QWidget*>("device")->setVisible(!presents);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(space::normal);
    column->addWidget(m_runBar);
    column->addLayout(inset, 1);
    setFocusPolicy(Qt::ClickFocus);

    connect(&studio, &studio::Studio::lessonChanged, this, [=, this, &studio] {
        const Design& design = studio.design();
        m_hopfield->setVisible(design.hopfield.has_value());
        m_views->setVisible(!design.hopfield);
        m_settings->setVisible(!design.hopfield && m_settings->hasFields());
        side->setVisible(design.lesson || !design.hopfield);
        side->setFixedWidth(fontMetrics().height() *
                            (design.lesson ? (presents ? 19 : 22) : (presents ? 13 : 16)));
    });
}

void Workbench::takePlaceOf(const Workbench& other) {
    m_views->openOnly(other.m_views->openViews());
    auto* stage = findChild<QSlider*>("stage");
    if (const auto* theirs = other.findChild<QSlider*>("stage"); stage != nullptr && theirs != nullptr) {
        stage->setMaximum(theirs->maximum());
        stage->setValue(theirs->value());
    }
}

} // namespace epochscope::ui
