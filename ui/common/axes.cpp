#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "studio/chart_data.h"

namespace epochscope::ui {
namespace {

struct Tick {
    double position; ///< Standardised.
    QString text;
};

std::vector<Tick> ticksOf(const Feature& feature, double low, double high, int most) {
    const double from = feature.decode(static_cast<float>(low));
    const double to = feature.decode(static_cast<float>(high));
    std::vector<Tick> ticks;
    for (const double value : roundTicks(from, to, most)) {
        ticks.push_back({feature.encode(value), tickText(value, roundStep(to - from, most))});
    }
    return ticks;
}

constexpr int ticksDown = 6;

} // namespace

Frame frameIn(const QPainter& painter, const QRectF& whole, const QRectF& range, const Feature& y,
              bool square, int linesBelow) {
    const int line = painter.fontMetrics().height();
    int labels = 0;
    for (const Tick& tick : ticksOf(y, range.top(), range.bottom(), ticksDown)) {
        labels = std::max(labels, painter.fontMetrics().horizontalAdvance(tick.text));
    }
    QRect area = whole.toRect().adjusted(line + labels + space::normal, 0, 0,
                                         -(2 + linesBelow) * line - space::tight * (1 + linesBelow));
    if (square) {
        const int side = std::min(area.width(), area.height());
        area = {area.left() + (area.width() - side) / 2, area.top() + (area.height() - side) / 2, side, side};
    }
    area.setSize(area.size().expandedTo({1, 1}));
    return {range, area};
}

void paintAxes(QPainter& painter, const QRectF& whole, const Frame& frame, const Feature& x,
               const Feature& y) {
    const QRectF& area = frame.area;
    const double line = painter.fontMetrics().height();
    const auto elided = [&](const Feature& feature, double room) {
        return painter.fontMetrics().elidedText(QString::fromStdString(feature.name).simplified(),
                                                Qt::ElideRight, static_cast<int>(room));
    };
    painter.setPen(theme().border);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), space::tight, space::tight);
    painter.setPen(theme().muted);

    double labels = 0;
    for (const Tick& tick : ticksOf(y, frame.range.top(), frame.range.bottom(), ticksDown)) {
        const double top = std::max(frame.at(0, tick.position).y() - line / 2, 0.0);
        painter.drawText(QRectF(0, top, area.left() - space::tight, line), Qt::AlignRight | Qt::AlignVCenter,
                         tick.text);
        labels = std::max<double>(labels, painter.fontMetrics().horizontalAdvance(tick.text));
    }
    for (const Tick& tick : ticksOf(x, frame.range.left(), frame.range.right(),
                                    std::clamp(static_cast<int>(area.width() / (2.8 * line)), 2, 6))) {
        const double length = painter.fontMetrics().horizontalAdvance(tick.text) + 2;
        const double left = std::min(frame.at(tick.position, 0).x() - length / 2, whole.right() - length);
        painter.drawText(QRectF(left, area.bottom() + space::tight, length, line), Qt::AlignCenter,
                         tick.text);
    }
    painter.drawText(QRectF(area.left(), area.bottom() + space::tight + line, area.width(), line),
                     Qt::AlignCenter, elided(x, area.width()));
    painter.save();
    painter.translate(area.left() - labels - space::normal - line, area.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, area.height(), line), Qt::AlignCenter, elided(y, area.height()));
    painter.restore();
}

} // namespace epochscope::ui
