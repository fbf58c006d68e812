#pragma once

#include "common/widgets.h"
#include "microscope/step_diagram.h"
#include "studio/stage_table.h"
#include "studio/studio.h"

#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QTableView>

namespace epochscope::ui {

/// Steps through the run's next update, and shows how any of its numbers comes about.
class MicroscopeCard : public Card {
    Q_DECLARE_TR_FUNCTIONS(MicroscopeCard)

public:
    explicit MicroscopeCard(studio::Studio& studio);

private:
    void addSampleChoice();
    QLayout* createStepper();
    QWidget* createFormula();
    void followRun();
    void showSample();
    void showStage();
    void showFormula();
    [[nodiscard]] QString nudgeText(studio::Cell cell) const;
    [[nodiscard]] studio::Cell chosenCell() const;

    studio::Studio& m_studio;
    std::shared_ptr<const studio::Microscope> m_scope;
    QSpinBox* m_sample = new QSpinBox;
    ElidedLabel* m_batch = new ElidedLabel("muted");
    QSlider* m_stage = new QSlider(Qt::Horizontal);
    QLabel* m_title = plainLabel({}, "heading");
    ElidedLabel* m_help = new ElidedLabel("muted");
    studio::StageTable* m_numbers = new studio::StageTable(this);
    QTableView* m_table = new QTableView;
    StepDiagram* m_diagram;
    QLabel* m_rule = plainLabel();
    QLabel* m_working = plainLabel();
    QLabel* m_note = plainLabel({}, "muted");
    QPushButton* m_nudge = new QPushButton(tr("Check by nudging"));
};

} // namespace epochscope::ui
