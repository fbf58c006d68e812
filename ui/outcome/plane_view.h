#pragma once

#include "outcome/outcome_view.h"

namespace epochscope::ui {

/// For one or two inputs: the samples over the decision boundary, fitted curve or fitted surface.
class PlaneView : public OutcomeView {
    Q_OBJECT

public:
    explicit PlaneView(studio::Studio& studio);

protected:
    void paint(QPainter& painter, const studio::Pictures& pictures) override;

private:
    void paintKey(QPainter& painter, const Frame& frame) const;
    const QPixmap& pointsLayer(const Frame& frame);

    QRectF m_range;
    QPixmap m_points; ///< They never move, and cost more than all the rest.
    bool m_pointsAreDark = false;
};

} // namespace epochscope::ui
