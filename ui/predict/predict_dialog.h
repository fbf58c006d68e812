#pragma once

#include "common/widgets.h"
#include "predict/answer_view.h"
#include "studio/studio.h"

#include <QDialog>
#include <QPushButton>

namespace epochscope::ui {

/// Asks the run's network about a typed case, an image or a whole file.
class PredictDialog : public QDialog {
    Q_OBJECT

public:
    PredictDialog(studio::Studio& studio, QWidget* parent);

    void predictFile(const QString& file);
    /// Writes the last file's predictions as CSV.
    void saveAs(const QString& file);

protected:
    void showEvent(QShowEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createFields();
    void predictTyped();
    void display(const studio::Prediction& prediction, const QString& file);
    void say(const QStringList& lines, bool isProblem);

    studio::Studio& m_studio;
    std::shared_ptr<const Dataset> m_fieldsOf;
    ClearScroller* m_form = new ClearScroller;
    std::vector<std::function<QString()>> m_texts; ///< For each input.
    AnswerView* m_answer = new AnswerView;
    ClearScroller* m_remarksArea = new ClearScroller;
    QLabel* m_remarks = plainLabel();
    QPushButton* m_openFolder = new QPushButton(tr("Predict a folder of images…"));
    QPushButton* m_save = new QPushButton(tr("Save as CSV…"));
    studio::Prediction m_ofFile;
};

} // namespace epochscope::ui
