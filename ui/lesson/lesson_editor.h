#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

#include <QCheckBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

namespace epochscope::ui {

/// Makes a lesson of the design as it stands, or changes the one that is open.
class LessonEditor : public QDialog {
    Q_OBJECT

public:
    /// `views` are those of a new step.
    LessonEditor(studio::Studio& studio, const studio::Views& views, QWidget* parent);

    /// Shows what is wrong instead, if anything is.
    void saveAs(const QString& file);

    /// Asks first, if anything would be lost.
    void reject() override;

signals:
    void saved(const QString& file);

private:
    struct Condition {
        ChoiceBox* measure;
        ChoiceBox* side;
        QDoubleSpinBox* limit;
    };

    QLayout* createStepList();
    QLayout* createStepForm();
    QLayout* createControls();
    void addCondition(QGridLayout& grid);
    void addStep();
    void removeStep();
    void moveStep(int places);
    void listSteps(int current);
    void showStep();
    void takeStep();

    studio::Studio& m_studio;
    Lesson m_lesson;
    Lesson m_untouched;
    std::vector<View> m_views;
    bool m_isShowing = false; ///< So that filling the fields is not taken for typing.
    QLineEdit* m_name = new QLineEdit;
    QListWidget* m_steps = new QListWidget;
    QLineEdit* m_title = new QLineEdit;
    QPlainTextEdit* m_text = new QPlainTextEdit;
    QPushButton* m_viewChoice;
    std::vector<Condition> m_conditions;
    QCheckBox* m_helps = new QCheckBox(tr("Allow automatic help"));
    QCheckBox* m_keepsWeights = new QCheckBox(tr("Start from the weights as they are now"));
    QLabel* m_mistake = plainLabel({}, "error");
};

} // namespace epochscope::ui
