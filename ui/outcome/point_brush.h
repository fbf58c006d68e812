#pragma once

#include "outcome/plane_view.h"

#include <QButtonGroup>
#include <QCoreApplication>
#include <QVBoxLayout>

namespace epochscope::ui {

/// The strip of tools that paint, move and erase a plane's points, and what they do under mouse and keys.
class PointBrush : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PointBrush)

public:
    PointBrush(studio::Studio& studio, PlaneView& plane);

    void showTools();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    /// A class's paint has its number.
    enum Tool : std::int8_t { Move = -3, Erase = -2 };

    void clear();
    void press(int key);
    /// At a place in the plane's pixels.
    void apply(QPointF place, bool startsStroke);
    void paintAt(std::vector<DrawnPoint>& points, QPointF place, bool startsStroke);
    [[nodiscard]] bool drawsCurve() const { return !m_studio.dataset()->encoding.classifies(); }
    [[nodiscard]] DrawnPoint pointAt(QPointF place) const;
    [[nodiscard]] double distance(const DrawnPoint& point, QPointF place) const;

    studio::Studio& m_studio;
    PlaneView& m_plane;
    QButtonGroup m_tools;
    bool m_isUsable = false;
    QPointF m_last;
    std::optional<std::size_t> m_held; ///< The point being moved.
};

} // namespace epochscope::ui
