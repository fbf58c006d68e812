#pragma once

#include "outcome/outcome_view.h"

namespace epochscope::ui {

/// For one or two inputs: the samples over the decision boundary, fitted curve or fitted surface.
class PlaneView : public OutcomeView {
    Q_OBJECT

public:
    explicit PlaneView(studio::Studio& studio);

    /// Goes on with the studio's data, which must be planar too.
    void followData();
    /// Flat colours with a hard boundary, instead of shades of sureness.
    void setShowsClasses(bool showsClasses);

    /// Between this widget's pixels and the user's own units.
    [[nodiscard]] QPointF valueAt(QPointF place) const;
    [[nodiscard]] QPointF placeOf(QPointF value) const;
    [[nodiscard]] bool isOnSheet(QPointF place) const { return m_frame.area.contains(place); }
    /// Where the keyboard paints.
    [[nodiscard]] QPointF keyCursor() const {
        return isOnSheet(m_keyCursor) ? m_keyCursor : m_frame.area.center();
    }
    void setKeyCursor(QPointF place);

protected:
    void paint(QPainter& painter, const studio::Pictures& pictures) override;

private:
    void paintKey(QPainter& painter, const Frame& frame) const;
    const QPixmap& pointsLayer(const Frame& frame);

    void paintBumps(QPainter& painter, const studio::Pictures& pictures) const;
    void paintLines(QPainter& painter, const studio::Descent& descent) const;
    [[nodiscard]] const Feature& verticalFeature() const;

    studio::Studio& m_studio;
    Frame m_frame;
    bool m_showsClasses = false;
    QPointF m_keyCursor;
    QPixmap m_points; ///< They seldom move, and cost more than all the rest.
    bool m_pointsAreDark = false;
};

} // namespace epochscope::ui
