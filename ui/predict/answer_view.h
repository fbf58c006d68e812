#pragma once

#include "studio/prediction.h"

#include <QWidget>

namespace epochscope::ui {

/// The prediction for one sample: its likeliest classes as bars, or its numbers, under its picture if it is
/// one.
class AnswerView : public QWidget {
    Q_OBJECT

public:
    struct Line {
        QString name;
        QString value;
        std::optional<double> share;
    };

    AnswerView();

    /// Of many samples it shows how many get each class, or the range of each quantity.
    void display(const studio::Prediction& prediction,
                 const std::function<QString(std::size_t)>& nameOfClass);
    void clear();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage m_picture;
    std::vector<Line> m_lines;
};

} // namespace epochscope::ui
