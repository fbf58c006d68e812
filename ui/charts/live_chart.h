#pragma once

#include "charts/chart_scale.h"
#include "common/number_text.h"

#include <QChartView>

class QValueAxis;
class QLineSeries;

namespace epochscope::ui {

/// Two curves with hover values and zoom. The only class that knows Qt Charts.
class LiveChart : public QChartView {
    Q_OBJECT

public:
    struct Style {
        QString xName;
        Scale scale = Scale::Plain;
        double xLimit = 0;    ///< Where the curves will end, if that is known.
        bool rewinds = false; ///< Whether a drag goes back in time. Then one with Shift zooms.
        bool operator==(const Style&) const = default;
    };

    LiveChart();

    void setData(studio::ChartData plotted, const Style& style);
    [[nodiscard]] const studio::ChartData& curves() const { return m_data; }
    [[nodiscard]] QString textOf(double value) const {
        return m_style.scale == Scale::Percent ? percentText(value) : valueText(value);
    }

    void zoomOut();

signals:
    void zoomChanged(bool isZoomed);
    /// To the checkpoint nearest to `x`, or to the one `beyond` it.
    void rewound(double x, int beyond);

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void applyColors();
    void refresh();
    void zoomTo(const QRectF& range);
    void zoomBy(double factor, QPointF about);
    [[nodiscard]] QPointF placeOf(QPointF point) const;
    [[nodiscard]] QPointF valueAt(QPointF position) const;
    void paintOtherCurves(QPainter& painter) const;
    void paintPlayhead(QPainter& painter) const;
    void paintMarkers(QPainter& painter) const;
    void paintHover(QPainter& painter, QPointF position) const;

    QLineSeries* m_training;
    QLineSeries* m_validation;
    QValueAxis* m_xAxis;
    QValueAxis* m_yAxis;
    std::vector<AxisTick> m_xTicks;
    std::vector<AxisTick> m_yTicks;
    studio::ChartData m_data;
    Style m_style;
    QRectF m_range; ///< On a logarithmic chart, y is the logarithm.
    bool m_isZoomed = false;
    std::optional<QPointF> m_pointer;
    std::optional<QPointF> m_dragStart;
    bool m_dragRewinds = false;
};

} // namespace epochscope::ui
