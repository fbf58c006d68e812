#pragma once

#include "common/data_painting.h"
#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

/// A picture of one data set that follows the run.
class OutcomeView : public QWidget {
    Q_OBJECT

public:
    explicit OutcomeView(studio::Studio& studio);

protected:
    /// `pictures` are empty while there are none of this run.
    virtual void paint(QPainter& painter, const studio::Pictures& pictures) = 0;
    void paintEvent(QPaintEvent* event) final;

    [[nodiscard]] const Dataset& dataset() const { return *m_dataset; }
    [[nodiscard]] const studio::Pictures& pictures() const;
    [[nodiscard]] QString nameOfClass(std::size_t label) const {
        return className(m_source, m_dataset->encoding, label);
    }

    /// The frame that leaves room for axes over `range`, and for `linesBelow` more of text.
    [[nodiscard]] Frame frameFor(const QRectF& range, const Feature& y, bool square, int linesBelow) const;
    /// Ticks in the user's own units.
    void paintAxes(QPainter& painter, const Frame& frame, const Feature& x, const Feature& y) const;

private:
    std::shared_ptr<const Dataset> m_dataset;
    DataSource m_source;
    std::shared_ptr<const studio::Pictures> m_pictures;
};

} // namespace epochscope::ui
