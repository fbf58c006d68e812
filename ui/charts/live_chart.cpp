#include "charts/live_chart.h"

#include "common/data_painting.h"
#include "common/theme.h"

#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace epochscope::ui {
namespace {

const QPointF* nearest(const QList<QPointF>& points, double x) {
    return points.isEmpty() ? nullptr : &*std::ranges::min_element(points, {}, [x](QPointF point) {
        return std::abs(point.x() - x);
    });
}

} // namespace

LiveChart::LiveChart()
    : m_training(new QLineSeries), m_validation(new QLineSeries), m_xAxis(new QValueAxis),
      m_yAxis(new QValueAxis) {
    chart()->legend()->hide();
    chart()->setBackgroundRoundness(0);
    chart()->setMargins({});
    chart()->setMinimumSize(1, 1);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(m_xAxis, Qt::AlignBottom);
    chart()->addAxis(m_yAxis, Qt::AlignLeft);
    // Qt's own axes cut labels at the edges, and fall behind a plot area that is set by hand.
    m_xAxis->hide();
    m_yAxis->hide();
    for (QLineSeries* series : {m_training, m_validation}) {
        chart()->addSeries(series);
        series->attachAxis(m_xAxis);
        series->attachAxis(m_yAxis);
    }
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(NoFrame);
    setViewportUpdateMode(FullViewportUpdate);
    setFont(smallFont());
    setMouseTracking(true);
    setMinimumSize(200, 96);
    applyColors();
}

void LiveChart::applyColors() {
    chart()->setBackgroundVisible(false);
    m_training->setPen(QPen(theme().positive, 2 * theme().zoom, Qt::SolidLine, Qt::SquareCap, Qt::BevelJoin));
    m_validation->setPen(
        QPen(theme().negative, 2 * theme().zoom, Qt::SolidLine, Qt::SquareCap, Qt::BevelJoin));
}

void LiveChart::setData(studio::ChartData plotted, const Style& style) {
    if (plotted == m_data && style == m_style) {
        return;
    }
    const bool isOtherScale =
        style.scale != m_style.scale || style.xName != m_style.xName || plotted.training.isEmpty();
    m_data = std::move(plotted);
    m_style = style;
    if (isOtherScale) {
        zoomOut();
    } else {
        refresh();
    }
}

void LiveChart::refresh() {
    if (!m_isZoomed) {
        m_range = wholeRange(m_data, m_style.scale, m_style.xLimit, true);
    }
    const int line = fontMetrics().height();
    m_xTicks =
        ticksFor(m_range.left(), m_range.right(), std::clamp(width() / (5 * line), 2, 10), Scale::Plain);
    m_yTicks =
        ticksFor(m_range.top(), m_range.bottom(), std::clamp(height() / (2 * line), 2, 8), m_style.scale);
    const auto widest = [&](const std::vector<AxisTick>& ticks) {
        int pixels = fontMetrics().horizontalAdvance("0.00");
        for (const AxisTick& tick : ticks) {
            pixels = std::max(pixels, fontMetrics().horizontalAdvance(tick.text));
        }
        return pixels;
    };
    const QRectF area = rect().adjusted(widest(m_yTicks) + space::loose, line / 2 + 2,
                                        -widest(m_xTicks) / 2 - 2, -line - space::normal);
    if (area.isValid()) {
        chart()->setPlotArea(area);
    }
    m_xAxis->setRange(m_range.left(), m_range.right());
    m_yAxis->setRange(m_range.top(), m_range.bottom());

    const auto display = [&](QLineSeries& series, const QList<QPointF>& points) {
        const auto first = std::ranges::lower_bound(points, m_range.left(), {}, &QPointF::x);
        const auto last = std::ranges::upper_bound(points, m_range.right(), {}, &QPointF::x);
        auto visible = studio::thinned(
            {first == points.begin() ? first : first - 1, last == points.end() ? last : last + 1},
            std::max(width() / 6, 1));
        for (QPointF& point : visible) {
            point.setY(std::clamp(positionOf(point.y(), m_style.scale),
                                  m_range.top() - 100 * m_range.height(),
                                  m_range.bottom() + 100 * m_range.height()));
        }
        series.replace(visible);
    };
    display(*m_training, m_data.training);
    display(*m_validation, m_data.validation);
    viewport()->update();
}

QPointF LiveChart::placeOf(QPointF point) const {
    return Frame{m_range, chart()->plotArea()}.at(point.x(), positionOf(point.y(), m_style.scale));
}

QPointF LiveChart::valueAt(QPointF position) const {
    return chart()->mapToValue(position, m_training);
}

void LiveChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    const Frame frame{m_range, chart()->plotArea()};
    const QRectF& area = frame.area;
    const double line = fontMetrics().height();
    painter->fillRect(exposed, theme().card);
    painter->setFont(font());
    painter->setPen(theme().muted);
    for (const AxisTick& tick : m_yTicks) {
        const double y = std::floor(frame.at(0, tick.position).y());
        painter->fillRect(QRectF(area.left(), y, area.width(), 1), theme().border);
        painter->drawText(QRectF(0, y - line / 2, area.left() - space::normal, line),
                          Qt::AlignRight | Qt::AlignVCenter, tick.text);
    }
    for (const AxisTick& tick : m_xTicks) {
        painter->drawText(QRectF(frame.at(tick.position, 0).x() - area.width(), area.bottom() + space::tight,
                                 2 * area.width(), line),
                          Qt::AlignCenter, tick.text);
    }
    paintOtherCurves(*painter);
}

void LiveChart::paintOtherCurves(QPainter& painter) const {
    const auto placed = [&](const QList<QPointF>& points) {
        QPolygonF line;
        for (const QPointF point : points) {
            const QPointF place = placeOf(point);
            line << QPointF(place.x(), std::clamp(place.y(), -1e4, 1e4));
        }
        return line;
    };
    painter.save();
    painter.setClipRect(chart()->plotArea());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const studio::Overlay& overlay : m_data.overlays) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(theme().runColor(overlay.color), 0.18));
        painter.drawPolygon(placed(overlay.low + QList<QPointF>(overlay.high.rbegin(), overlay.high.rend())));
        painter.setPen(QPen(theme().runColor(overlay.color), 1.5 * theme().zoom, Qt::SolidLine, Qt::FlatCap,
                            Qt::BevelJoin));
        painter.drawPolyline(placed(overlay.median));
    }
    for (std::size_t i = 0; i < m_data.future.size(); ++i) {
        painter.setPen(withAlpha(i == 0 ? theme().positive : theme().negative, 0.45));
        painter.drawPolyline(placed(studio::thinned(m_data.future.at(i), std::max(width() / 6, 1))));
    }
    painter.restore();
}

void LiveChart::paintPlayhead(QPainter& painter) const {
    const QRectF area = chart()->plotArea();
    const double x = placeOf(m_data.training.back()).x();
    if (x >= area.left() - 1 && x <= area.right() + 1) {
        painter.setPen(QPen(theme().accent, 1.5));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        paintDot(painter, {x, area.bottom()}, 4.5, theme().accent, false);
    }
}

void LiveChart::drawForeground(QPainter* painter, const QRectF&) {
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    paintMarkers(*painter);
    if (!m_data.future[0].isEmpty() && !m_data.training.isEmpty()) {
        paintPlayhead(*painter);
    }
    for (const auto& [points, color] :
         {std::pair(&m_data.training, theme().positive), std::pair(&m_data.validation, theme().negative)}) {
        const QPointF* current =
            points->isEmpty() ? nullptr : nearest(*points, m_data.keptAt.value_or(points->back().x()));
        if (current != nullptr && area.adjusted(-1, -1, 1, 1).contains(placeOf(*current))) {
            paintDot(*painter, placeOf(*current), 3.5, color, false);
        }
    }
    if (m_pointer && m_dragStart && !m_dragRewinds) {
        painter->fillRect(QRectF(*m_dragStart, *m_pointer).normalized() & area,
                          withAlpha(theme().accent, 0.18));
    } else if (m_pointer && !m_dragStart && area.contains(*m_pointer)) {
        paintHover(*painter, *m_pointer);
    }
    if (hasFocus()) {
        painter->setPen(withAlpha(theme().accent, 0.6));
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(QRectF(viewport()->rect()).adjusted(0.5, 0.5, -0.5, -0.5), space::tight,
                                 space::tight);
    }
}

void LiveChart::paintMarkers(QPainter& painter) const {
    const QRectF area = chart()->plotArea();
    const double line = fontMetrics().height();
    // The newest labels get the room first, on up to three lines.
    std::array<double, 3> takenFrom{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (auto marker = m_data.markers.rbegin(); marker != m_data.markers.rend(); ++marker) {
        const double x = placeOf({marker->x, 1}).x();
        if (x < area.left() - 1 || x > area.right() + 1) {
            continue;
        }
        painter.setPen(QPen(theme().accent, 1, Qt::DashLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        const QString text =
            fontMetrics().elidedText(marker->text, Qt::ElideRight, static_cast<int>(area.width() / 2));
        const double length = fontMetrics().horizontalAdvance(text) + space::normal;
        const double left = x + length < area.right() ? x + 1 : x - length - 1;
        if (auto* row = std::ranges::find_if(takenFrom, [&](double from) { return left + length < from; });
            row != takenFrom.end()) {
            *row = left;
            const auto lines = static_cast<double>(row - takenFrom.begin());
            const QRectF box(left,
                             m_style.scale == Scale::Percent ? area.bottom() - (lines + 1) * line - 2
                                                             : area.top() + lines * line + 2,
                             length, line);
            painter.fillRect(box, withAlpha(theme().card, 0.85));
            painter.drawText(box, Qt::AlignCenter, text);
        }
    }
}

void LiveChart::paintHover(QPainter& painter, QPointF position) const {
    const QPointF* training = nearest(m_data.training, valueAt(position).x());
    const QRectF area = chart()->plotArea();
    if (training == nullptr || !area.adjusted(-1, 0, 1, 0).contains(placeOf(*training).x(), position.y())) {
        return;
    }
    const double x = placeOf(*training).x();
    painter.setPen(theme().muted);
    painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    QStringList lines{m_style.xName.arg(valueText(training->x(), 4))};
    const auto addLine = [&](const QPointF& point, const QString& text, const QColor& color) {
        lines << text.arg(textOf(point.y()));
        if (area.adjusted(-1, -1, 1, 1).contains(placeOf(point))) {
            paintDot(painter, placeOf(point), 4, color, true);
        }
    };
    addLine(*training, tr("training %1"), theme().positive);
    if (const QPointF* validation = nearest(m_data.validation, training->x())) {
        addLine(*validation, tr("validation %1"), theme().negative);
    }

    QRectF box({}, fontMetrics().size(0, lines.join('\n')) + QSize(2 * space::normal, space::normal));
    box.moveCenter(
        {x + (x > area.center().x() ? -1 : 1) * (box.width() / 2 + space::loose), area.center().y()});
    painter.setPen(theme().border);
    painter.setBrush(theme().card);
    painter.drawRoundedRect(box, space::tight, space::tight);
    painter.setPen(theme().text);
    painter.drawText(box.translated(space::normal, 0), Qt::AlignVCenter, lines.join('\n'));
}

void LiveChart::zoomTo(const QRectF& range) {
    const QRectF whole = wholeRange(m_data, m_style.scale, m_style.xLimit, false);
    const QRectF inside = range & whole;
    constexpr double closest = 1e-5;
    if (inside.width() > closest * whole.width() && inside.height() > closest * whole.height()) {
        m_range = inside;
        m_isZoomed = true;
        refresh();
        emit zoomChanged(true);
    }
}

void LiveChart::zoomBy(double factor, QPointF about) {
    zoomTo({about + (m_range.topLeft() - about) * factor, m_range.size() * factor});
}

void LiveChart::zoomOut() {
    m_isZoomed = false;
    refresh();
    emit zoomChanged(false);
}

void LiveChart::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        applyColors();
    }
}

void LiveChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    refresh();
}

void LiveChart::leaveEvent(QEvent*) {
    m_pointer.reset();
    viewport()->update();
}

void LiveChart::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        m_dragStart = event->position();
        m_dragRewinds = m_style.rewinds && !event->modifiers().testFlag(Qt::ShiftModifier);
    }
}

void LiveChart::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = event->position();
    // A click with a shaky hand must not stop the run.
    if (m_dragStart && m_dragRewinds &&
        (!m_data.future[0].isEmpty() || std::abs(m_pointer->x() - m_dragStart->x()) > space::normal)) {
        emit rewound(valueAt(*m_pointer).x(), 0);
    }
    viewport()->update();
}

void LiveChart::mouseReleaseEvent(QMouseEvent* event) {
    const QPointF start = std::exchange(m_dragStart, std::nullopt).value_or(event->position());
    const QRectF dragged = QRectF(start, event->position()).normalized();
    if (dragged.width() > space::normal && !m_dragRewinds) {
        const QRectF range = QRectF(valueAt(dragged.topLeft()), valueAt(dragged.bottomRight())).normalized();
        zoomTo(dragged.height() > space::normal
                   ? range
                   : QRectF(range.left(), m_range.top(), range.width(), m_range.height()));
    }
}

void LiveChart::mouseDoubleClickEvent(QMouseEvent*) {
    zoomOut();
}

void LiveChart::wheelEvent(QWheelEvent* event) {
    zoomBy(std::pow(0.8, event->angleDelta().y() / 120.0), valueAt(event->position()));
}

void LiveChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPointF latest =
        m_data.training.isEmpty() ? m_range.center() : valueAt(placeOf(m_data.training.back()));
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 2 : 0.5, latest);
    } else if (key == Qt::Key_0) {
        zoomOut();
    } else if ((key == Qt::Key_PageUp || key == Qt::Key_PageDown) && m_style.rewinds) {
        emit rewound(latest.x(), key == Qt::Key_PageUp ? -1 : 1);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const QPointF from = m_pointer.value_or(chart()->plotArea().center());
        m_pointer = from + QPointF(key == Qt::Key_Left ? -space::normal : space::normal, 0);
        viewport()->update();
    } else {
        event->ignore();
    }
}

} // namespace epochscope::ui
