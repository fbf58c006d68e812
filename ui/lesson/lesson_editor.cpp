#include "lesson/lesson_editor.h"

#include "common/file_dialogs.h"
#include "common/theme.h"
#include "workflow/lesson_making.h"

#include <QDialogButtonBox>
#include <QListView>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>

namespace epochscope::ui {
namespace {

/// A Hopfield network has no `dataset`.
bool canBeMeasured(Measure measure, const Dataset* dataset) {
    if (dataset == nullptr || measure >= Measure::Patterns) {
        return dataset == nullptr && measure >= Measure::Patterns;
    }
    const bool validates = measure == Measure::ValidationAccuracy || measure == Measure::ValidationError;
    return (!isShare(measure) || dataset->encoding.classifies()) &&
           (!validates || !dataset->split.validation.empty());
}

/// Without zeros after the point.
class LimitBox : public QDoubleSpinBox {
    [[nodiscard]] QString textFromValue(double value) const override {
        return locale()
            .toString(value, 'f', QLocale::FloatingPointShortest)
            .remove(locale().groupSeparator());
    }
};

} // namespace

LessonEditor::LessonEditor(studio::Studio& studio, const studio::Views& views, QWidget* parent)
    : QDialog(parent), m_studio(studio), m_views(views.begin(), views.end()), m_viewChoice(new QPushButton) {
    setWindowTitle(tr("Make a lesson"));
    setObjectName("lessonEditor");
    setAttribute(Qt::WA_DeleteOnClose);
    m_lesson = studio.design().lesson.value_or(
        Lesson{{{tr("First step").toStdString(), {}, m_views}},
               {{"layers", Access::Open}, {"activation", Access::Open}, {"rate", Access::Open}}});
    m_name->setObjectName("lessonTitle");
    m_name->setText(QString::fromStdString(studio.design().title));
    explain(m_name, tr("The lesson's title"), tr("Students see it above every step."));
    m_mistake->setObjectName("lessonMistake");
    m_mistake->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* save = buttons->addButton(tr("Save and try it…"), QDialogButtonBox::AcceptRole);
    save->setProperty("primary", true);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        saveAs(askSaveFile(this, tr("Save the lesson"), m_name->text(), "json", tr("Lessons")));
    });

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(space::loose, space::loose, space::loose, space::loose);
    grid->setSpacing(space::normal);
    grid->setHorizontalSpacing(space::wide);
    grid->addLayout(createStepList(), 0, 0);
    grid->addLayout(createStepForm(), 0, 1);
    grid->addLayout(createControls(), 0, 2);
    grid->addWidget(m_mistake, 1, 0, 1, 2);
    grid->addWidget(buttons, 1, 2);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 6);
    grid->setColumnStretch(2, 4);
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false);
    }
    resize(fontMetrics().height() * 68, fontMetrics().height() * 37);
    listSteps(0);
    m_untouched = m_lesson;
}

void LessonEditor::reject() {
    if (m_lesson == m_untouched) {
        QDialog::reject();
        return;
    }
    auto* question =
        new QMessageBox(QMessageBox::NoIcon, windowTitle(), tr("The lesson is not saved. Discard it?"),
                        QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setDefaultButton(QMessageBox::Cancel);
    connect(question, &QDialog::finished, this, [this](int button) {
        if (button == QMessageBox::Discard) {
            QDialog::reject();
        }
    });
    question->open();
}

QLayout* LessonEditor::createStepList() {
    m_steps->setObjectName("steps");
    m_steps->setAccessibleName(tr("Steps"));
    m_steps->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_steps, &QListWidget::currentRowChanged, this, &LessonEditor::showStep);
    auto* tools = new QHBoxLayout;
    const auto add = [&](const char* symbol, const QString& name, const auto& action) {
        QToolButton* button = iconButton(symbol, name, name);
        button->setObjectName(QString(symbol) + "Step");
        connect(button, &QToolButton::clicked, this, action);
        tools->addWidget(button);
    };
    add("plus", tr("Add a step"), &LessonEditor::addStep);
    add("minus", tr("Remove this step"), &LessonEditor::removeStep);
    add("up", tr("Move this step up"), [this] { moveStep(-1); });
    add("down", tr("Move this step down"), [this] { moveStep(1); });
    tools->addStretch();
    auto* column = new QVBoxLayout;
    column->setSpacing(space::normal);
    column->addWidget(plainLabel(tr("Title"), "heading"));
    column->addWidget(m_name);
    column->addWidget(plainLabel(tr("Steps"), "heading"));
    column->addWidget(m_steps, 1);
    column->addLayout(tools);
    return column;
}

QLayout* LessonEditor::createStepForm() {
    m_title->setObjectName("titleOfStep");
    m_title->setPlaceholderText(tr("A heading"));
    m_title->setAccessibleName(tr("The step's heading"));
    m_text->setObjectName("textOfStep");
    m_text->setPlaceholderText(tr("What to do and what to look for, in plain text."));
    m_text->setAccessibleName(tr("The step's text"));
    m_text->setTabChangesFocus(true);
    connect(m_title, &QLineEdit::textChanged, this, &LessonEditor::takeStep);
    connect(m_text, &QPlainTextEdit::textChanged, this, &LessonEditor::takeStep);
    explain(m_viewChoice, tr("Views"), tr("The panels that open when a student reaches this step."));
    m_viewChoice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_viewChoice->setMenu(new QMenu(m_viewChoice));
    m_viewChoice->setVisible(m_studio.dataset() != nullptr);
    for (const Choice& view : choicesOf(View{})) {
        const auto which = static_cast<View>(m_viewChoice->menu()->actions().size());
        QAction* action =
            m_viewChoice->menu()->addAction(translated(view.label), this, &LessonEditor::takeStep);
        action->setCheckable(true);
        action->setVisible(m_studio.dataset() &&
                           studio::suits(which, m_studio.design(), m_studio.dataset()->encoding));
    }
    auto* goal = new QGridLayout;
    goal->setColumnStretch(0, 3);
    goal->setColumnStretch(1, 2);
    goal->setColumnStretch(2, 2);
    for (int i = 0; i < 4; ++i) {
        addCondition(*goal);
    }
    auto* column = new QVBoxLayout;
    column->setSpacing(space::normal);
    column->addWidget(plainLabel(tr("This step"), "heading"));
    column->addWidget(m_title);
    column->addWidget(m_text, 1);
    column->addWidget(m_viewChoice);
    column->addWidget(plainLabel(tr("Its goal is met when all of these hold"), "heading"));
    column->addLayout(goal);
    return column;
}

void LessonEditor::addCondition(QGridLayout& grid) {
    const int row = static_cast<int>(m_conditions.size());
    const Condition& condition = m_conditions.emplace_back(
        Condition{new ChoiceBox(choicesOf(Measure{})), new ChoiceBox, new LimitBox});
    condition.measure->insertItem(0, tr("(nothing)"));
    for (int measure = 1; measure < condition.measure->count(); ++measure) {
        qobject_cast<QListView*>(condition.measure->view())
            ->setRowHidden(measure,
                           !canBeMeasured(static_cast<Measure>(measure - 1), m_studio.dataset().get()));
    }
    condition.side->addItems({tr("at least"), tr("at most")});
    condition.limit->setDecimals(4);
    int column = 0;
    for (const auto& [widget, key, name] :
         {std::tuple<QWidget*, QString, QString>(condition.measure, "measure", tr("What to measure")),
          {condition.side, "side", tr("At least or at most")},
          {condition.limit, "limit", tr("The limit")}}) {
        widget->setObjectName(key + QString::number(row));
        widget->setAccessibleName(name);
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid.addWidget(widget, row, column++);
    }
    connect(condition.measure, &QComboBox::currentIndexChanged, this, [condition](int index) {
        const bool isPercent = index > 0 && isShare(static_cast<Measure>(index - 1));
        condition.limit->setSuffix(isPercent ? "%" : "");
        condition.limit->setRange(0, isPercent ? 100 : 1e9);
    });
    connect(condition.measure, &QComboBox::activated, this, [condition](int index) {
        const auto measure = static_cast<Measure>(std::max(index - 1, 0));
        if (measure == Measure::TrainingError || measure == Measure::ValidationError) {
            condition.side->setCurrentIndex(1);
        }
    });
    connect(condition.measure, &QComboBox::currentIndexChanged, this, &LessonEditor::takeStep);
    connect(condition.side, &QComboBox::currentIndexChanged, this, &LessonEditor::takeStep);
    connect(condition.limit, &QDoubleSpinBox::valueChanged, this, &LessonEditor::takeStep);
}

QLayout* LessonEditor::createControls() {
    auto* page = new QWidget;
    page->setObjectName("page");
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(0, 0, space::tight, 0);
    grid->setVerticalSpacing(2);
    for (const Choice& control : m_studio.dataset() ? lessonControls() : std::vector<Choice>()) {
        if (isForImages(control.name) && !m_studio.dataset()->encoding.inputShape().isImage()) {
            continue;
        }
        auto* box = new ChoiceBox;
        box->addItems({tr("Hidden"), tr("Locked"), tr("Open")});
        box->setObjectName(QString("access-") + control.name);
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setCurrentIndex(static_cast<int>(m_lesson.accessTo(control.name)));
        explain(box, translated(control.label), translated(control.help));
        connect(box, &QComboBox::currentIndexChanged, this, [this, name = control.name](int access) {
            m_lesson.controls[name] = static_cast<Access>(access);
        });
        const int row = grid->rowCount();
        grid->addWidget(plainLabel(translated(control.label)), row, 0);
        grid->addWidget(box, row, 1);
    }
    auto* scroller = new QScrollArea;
    scroller->setWidget(page);
    scroller->setWidgetResizable(true);
    m_helps->setChecked(m_lesson.helps);
    explain(m_helps, m_helps->text(),
            tr("Lets a run go back to its best weights, the rate follow the optimiser, and the studio offer "
               "cures."));
    m_keepsWeights->setObjectName("keepsWeights");
    m_keepsWeights->setEnabled(!m_studio.currentWeights().empty());
    explain(m_keepsWeights, m_keepsWeights->text(),
            tr("For a network of at most %1 weights. Otherwise it starts as Reset leaves it.")
                .arg(maxTypedWeights));
    auto* column = new QVBoxLayout;
    column->setSpacing(space::normal);
    column->addWidget(plainLabel(tr("What students can see and change"), "heading"));
    column->addWidget(scroller, 1);
    column->addWidget(m_helps);
    column->addWidget(m_keepsWeights);
    return column;
}

void LessonEditor::listSteps(int current) {
    m_steps->clear();
    for (const LessonStep& step : m_lesson.steps) {
        m_steps->addItem(QString("%1  %2").arg(m_steps->count() + 1).arg(QString::fromStdString(step.title)));
    }
    m_steps->setCurrentRow(current);
}

void LessonEditor::addStep() {
    const int row = m_steps->currentRow() + 1;
    m_lesson.steps.insert(m_lesson.steps.begin() + row, {{}, {}, m_views});
    listSteps(row);
    m_title->setFocus();
}

void LessonEditor::removeStep() {
    if (const int row = m_steps->currentRow(); m_lesson.steps.size() > 1) {
        m_lesson.steps.erase(m_lesson.steps.begin() + row);
        listSteps(std::max(row - 1, 0));
    }
}

void LessonEditor::moveStep(int places) {
    if (const int row = m_steps->currentRow(); row + places >= 0 && row + places < m_steps->count()) {
        std::swap(m_lesson.steps[row], m_lesson.steps[row + places]);
        listSteps(row + places);
    }
}

void LessonEditor::showStep() {
    if (m_steps->currentRow() < 0) {
        return;
    }
    const LessonStep& step = m_lesson.steps[m_steps->currentRow()];
    m_isShowing = true;
    m_title->setText(QString::fromStdString(step.title));
    m_text->setPlainText(QString::fromStdString(step.text));
    const auto actions = m_viewChoice->menu()->actions();
    for (int view = 0; view < actions.size(); ++view) {
        actions[view]->setChecked(std::ranges::count(step.views, static_cast<View>(view)) > 0);
    }
    for (std::size_t i = 0; i < m_conditions.size(); ++i) {
        const bool exists = step.goal && i < step.goal->bounds.size();
        const Bound bound = exists ? step.goal->bounds[i] : Bound();
        m_conditions[i].measure->setCurrentIndex(exists ? static_cast<int>(bound.measure) + 1 : 0);
        m_conditions[i].side->setCurrentIndex(bound.isUpper ? 1 : 0);
        m_conditions[i].limit->setValue(bound.limit * (isShare(bound.measure) ? 100 : 1));
    }
    m_isShowing = false;
    takeStep();
}

void LessonEditor::takeStep() {
    if (m_isShowing || m_steps->currentRow() < 0) {
        return;
    }
    LessonStep& step = m_lesson.steps[m_steps->currentRow()];
    step.title = m_title->text().toStdString();
    step.text = m_text->toPlainText().toStdString();
    m_steps->currentItem()->setText(QString("%1  %2").arg(m_steps->currentRow() + 1).arg(m_title->text()));
    step.views.clear();
    QStringList names;
    const auto actions = m_viewChoice->menu()->actions();
    for (int view = 0; view < actions.size(); ++view) {
        if (actions[view]->isChecked()) {
            step.views.push_back(static_cast<View>(view));
            names << actions[view]->text();
        }
    }
    m_viewChoice->setText(names.empty() ? tr("Views: as in the step before")
                                        : tr("Views: %1").arg(names.join(", ")));

    // What these fields cannot show stays as it is.
    Goal goal = step.goal.value_or(Goal());
    goal.bounds.erase(goal.bounds.begin(),
                      goal.bounds.begin() + std::min(std::ssize(goal.bounds), std::ssize(m_conditions)));
    auto next = goal.bounds.begin();
    for (const Condition& condition : m_conditions) {
        const auto measure = static_cast<Measure>(condition.measure->currentIndex() - 1);
        const bool isUsed = condition.measure->currentIndex() > 0;
        condition.side->setEnabled(isUsed);
        condition.limit->setEnabled(isUsed);
        if (isUsed) {
            next = goal.bounds.insert(next, {measure, condition.side->currentIndex() == 1,
                                             condition.limit->value() / (isShare(measure) ? 100 : 1)}) +
                   1;
        }
    }
    step.goal = goal.bounds.empty() ? std::nullopt : std::optional(goal);
}

void LessonEditor::saveAs(const QString& file) {
    if (file.isEmpty()) {
        return;
    }
    try {
        Design design = m_studio.design();
        design.about = design.lesson ? design.about : ""; // An example's own words may not suit the lesson.
        design.title = m_name->text().toStdString();
        design.weights = m_keepsWeights->isChecked() ? m_studio.currentWeights() : design.weights;
        m_lesson.helps = m_helps->isChecked();
        saveDesign(madeIntoLesson(design, m_lesson), toPath(file));
        emit saved(file);
        accept();
    } catch (const std::exception& error) {
        m_mistake->setText(error.what());
    }
}

} // namespace epochscope::ui
