#include "microscope/microscope_card.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"

#include <QHeaderView>

namespace epochscope::ui {

using studio::Microscope;

MicroscopeCard::MicroscopeCard(studio::Studio& studio)
    : Card(translated(describe(View::Microscope).label)), m_studio(studio),
      m_diagram(new StepDiagram([this](std::size_t row) {
          m_table->setCurrentIndex(m_numbers->index(static_cast<int>(row), m_table->currentIndex().column()));
      })) {
    addSampleChoice();
    header().addWidget(saveButton(studio, *this));
    m_table->setObjectName("numbers");
    m_table->setModel(m_numbers);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setShowGrid(false);
    m_table->setCornerButtonEnabled(false);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setFont(smallFont());
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + space::normal);
    m_table->verticalHeader()->setMaximumWidth(fontMetrics().height() * 15);
    for (QHeaderView* heading : {m_table->horizontalHeader(), m_table->verticalHeader()}) {
        heading->setHighlightSections(false);
        heading->setSectionsClickable(false);
    }
    explain(m_table, tr("The numbers of this stage"),
            tr("Click any number, or use the arrow keys, to see its formula below."));
    auto* middle = new QHBoxLayout;
    middle->setSpacing(space::wide);
    middle->addWidget(m_diagram, 1);
    middle->addWidget(m_table, 1);
    body().addLayout(createStepper());
    body().addLayout(middle, 1);
    body().addWidget(createFormula());

    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &MicroscopeCard::showFormula);
    connect(&studio, &studio::Studio::runChanged, this, &MicroscopeCard::followRun);
    connect(&studio, &studio::Studio::opened, this, [this] {
        m_stage->setValue(0);
        m_sample->setValue(0);
    });
}

void MicroscopeCard::addSampleChoice() {
    m_sample->setObjectName("tracedSample");
    m_sample->setSpecialValueText(tr("next"));
    m_sample->setKeyboardTracking(false);
    m_sample->setMinimumWidth(fontMetrics().height() * 5);
    explain(m_sample, tr("Sample"),
            tr("Which training sample to follow. “Next” is the first of the batch that the next step will "
               "take."));
    header().addSpacing(space::normal);
    header().addWidget(plainLabel(tr("Sample"), "muted"));
    header().addWidget(m_sample);
    header().addWidget(m_batch, 1);
    const auto report = [this] {
        const auto row = m_sample->value() == 0 || !m_studio.dataset()
                             ? std::nullopt
                             : std::optional(m_studio.dataset()->split.training.at(m_sample->value() - 1));
        m_studio.changeInterest([&](studio::Interest& interest) { interest.tracedRow = row; });
    };
    connect(m_sample, &QSpinBox::valueChanged, this, report);
    connect(&m_studio, &studio::Studio::datasetChanged, this, [=, this] {
        m_sample->setMaximum(static_cast<int>(m_studio.dataset()->split.training.size()));
        report();
    });
}

QLayout* MicroscopeCard::createStepper() {
    auto* back = new QPushButton(icon("left"), tr("Back"));
    auto* on = new QPushButton(icon("right", &Theme::onAccent), tr("Step on"));
    back->setObjectName("stageBack");
    on->setObjectName("stageOn");
    on->setProperty("primary", true);
    explain(back, tr("Previous stage"), tr("Go back one stage of this update. (Alt+Left)"));
    explain(on, tr("Next stage"),
            tr("Go on one stage of this update. (Alt+Right) To really take the step, press Step above."));
    back->setShortcut(Qt::ALT | Qt::Key_Left);
    on->setShortcut(Qt::ALT | Qt::Key_Right);
    m_stage->setObjectName("stage");
    m_stage->setPageStep(1);
    m_stage->setFixedWidth(fontMetrics().height() * 7);
    explain(m_stage, tr("Stage"), tr("How far the update has come: forward, the loss, then back."));
    connect(back, &QPushButton::clicked, this, [this] { m_stage->setValue(m_stage->value() - 1); });
    connect(on, &QPushButton::clicked, this, [this] { m_stage->setValue(m_stage->value() + 1); });
    connect(m_stage, &QSlider::valueChanged, this, &MicroscopeCard::showStage);
    m_title->setObjectName("stageTitle");
    m_help->setFont(smallFont());
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(m_title);
    words->addWidget(m_help);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, space::tight, 0, space::tight);
    row->setSpacing(space::normal);
    row->addWidget(back);
    row->addWidget(on);
    row->addWidget(m_stage);
    row->addLayout(words, 1);
    return row;
}

QWidget* MicroscopeCard::createFormula() {
    auto* frame = new QFrame;
    frame->setObjectName("well");
    frame->setMinimumHeight(fontMetrics().height() * 7);
    auto* grid = new QGridLayout(frame);
    grid->setContentsMargins(space::loose, space::normal, space::loose, space::normal);
    grid->setVerticalSpacing(space::tight);
    m_working->setObjectName("working");
    m_working->setFont(scaledFont(1.15));
    m_note->setObjectName("formulaNote");
    for (QLabel* label : {m_rule, m_working, m_note}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(label, grid->count(), 0);
    }
    grid->setRowStretch(3, 1);
    grid->setColumnStretch(0, 1);
    grid->addWidget(m_nudge, 0, 1, 4, 1, Qt::AlignVCenter);
    m_nudge->setObjectName("nudge");
    explain(m_nudge, tr("Check by nudging"),
            tr("Move this weight a little each way, run the batch again, and see whether the loss changes as "
               "the gradient says."));
    connect(m_nudge, &QPushButton::clicked, this, [this] {
        if (!m_scope) {
            return;
        }
        m_studio.changeInterest(
            [&](studio::Interest& interest) { interest.nudgedWeight = m_scope->weightOf(chosenCell()); });
    });
    return frame;
}

void MicroscopeCard::followRun() {
    const auto& trace = m_studio.snapshot().insights.trace;
    if (trace.get() == (m_scope ? &m_scope->trace() : nullptr)) {
        return;
    }
    const auto dataset = m_studio.dataset();
    const auto inputName = [dataset](std::size_t i) {
        return dataset->encoding.imageShape.empty()
                   ? QString::fromStdString(dataset->encoding.inputName(static_cast<unsigned>(i)))
                         .simplified()
                   : tr("input %1").arg(i + 1);
    };
    m_scope = trace
                  ? std::make_shared<Microscope>(trace, inputName,
                                                 std::bind_front(outputName, m_studio.design().data,
                                                                 dataset->encoding, trace->network.outputs()))
                  : nullptr;
    if (m_scope) {
        m_stage->setMaximum(static_cast<int>(m_scope->stages().size()) - 1);
        showSample();
    }
    showStage();
}

void MicroscopeCard::showSample() {
    const StepTrace& trace = m_scope->trace();
    const QString step = countText(trace.before.step + 1);
    if (trace.batch.size() == 1) {
        m_batch->setText(trace.isRunsOwnBatch ? tr("alone in step %1").arg(step)
                                              : tr("as if it came in step %1").arg(step));
    } else {
        m_batch->setText(
            (trace.isRunsOwnBatch ? tr("one of the %1 in step %2") : tr("as if it were one of %1 in step %2"))
                .arg(trace.batch.size())
                .arg(step));
    }
}

void MicroscopeCard::showStage() {
    const auto stage = static_cast<std::size_t>(m_stage->value());
    m_numbers->show(m_scope, stage);
    if (m_scope) {
        const Microscope::Stage& shown = m_scope->stages()[stage];
        m_title->setText(tr("%1 of %2: %3").arg(stage + 1).arg(m_scope->stages().size()).arg(shown.title));
        m_help->setText(shown.help);
        if (!m_table->currentIndex().isValid()) {
            // The number that the stage is about.
            const auto key = std::ranges::find_if(shown.figures, [](studio::Figure figure) {
                return figure == studio::Figure::Delta || figure == studio::Figure::Gradient ||
                       figure == studio::Figure::Share;
            });
            m_table->setCurrentIndex(m_numbers->index(
                0, key == shown.figures.end() ? 0 : static_cast<int>(key - shown.figures.begin())));
        }
    }
    showFormula();
}

studio::Cell MicroscopeCard::chosenCell() const {
    return m_numbers->cellAt(std::max(m_table->currentIndex().row(), 0),
                             std::max(m_table->currentIndex().column(), 0));
}

QString MicroscopeCard::nudgeText(studio::Cell cell) const {
    const auto& nudge = m_studio.snapshot().insights.nudge;
    if (cell.figure < studio::Figure::Weight || !nudge || nudge->first != m_scope->weightOf(cell)) {
        return {};
    }
    const Nudge& tried = nudge->second;
    const double gradient = m_scope->trace().gradient[nudge->first];
    const bool agrees = std::abs(tried.slope() - gradient) <=
                        0.02 * std::abs(gradient) + 1e-6 * std::max(tried.lossAbove, 0.1) / tried.by;
    return tr("Nudged by ±%1, the loss goes from %2 to %3: a slope of %4. Backprop says %5.")
               .arg(valueText(tried.by), valueText(tried.lossBelow, 7), valueText(tried.lossAbove, 7),
                    Microscope::numberText(tried.slope()), Microscope::numberText(gradient)) +
           ' ' +
           (agrees ? tr("They agree.")
                   : tr("They differ, as they do when the nudge crosses a kink or a sharp bend."));
}

void MicroscopeCard::showFormula() {
    if (!m_scope) {
        m_diagram->display(nullptr, 0, {});
        m_nudge->hide();
        return;
    }
    const studio::Cell cell = chosenCell();
    const studio::Formula formula = m_scope->formula(cell);
    const QString result = Microscope::numberText(m_scope->value(cell));
    m_rule->setText(tr("%1, %2:  %3").arg(m_scope->figureName(cell), m_scope->rowName(cell), formula.rule));
    m_working->setText(
        formula.working.isEmpty() || formula.working == result ? result : formula.working + "  =  " + result);
    const QString nudged = nudgeText(cell);
    m_note->setText(nudged.isEmpty() ? formula.note : nudged);
    m_nudge->setVisible(cell.figure >= studio::Figure::Weight);
    m_diagram->display(m_scope, static_cast<std::size_t>(m_stage->value()), cell);
}

} // namespace epochscope::ui
