#include "editor/neuron_painting.h"

#include "common/data_painting.h"
#include "common/theme.h"

#include <QPainterPath>

#include <cmath>

namespace epochscope::ui {

void paintNeuron(QPainter& painter, const QRectF& box, const studio::Map* map, const QColor& positive) {
    const double radius = map != nullptr ? std::min(box.width() / 6, 1.0 * space::normal) : box.width() / 2;
    const bool isImage = map != nullptr && map->rows > 1;
    if (isImage) {
        paintRounded(painter, box, radius,
                     signedImage(*map, 1.15 * (positive.isValid() ? 1 : scaleOf(*map)), positive));
    }
    painter.setPen(QPen(mix(theme().border, theme().muted, 0.5), 1));
    painter.setBrush(isImage ? QBrush() : QBrush(theme().field));
    painter.drawRoundedRect(box, radius, radius);
    if (map != nullptr && !isImage) {
        const auto [low, high] = std::ranges::minmax(map->values);
        const double reach = std::max({1.0F, -low, high});
        const double inset = box.width() / 7;
        painter.setPen(QPen(theme().accent, 1.5 * theme().zoom));
        painter.drawPolyline(
            curveOf(*map, {{0, -reach, 1, 2 * reach}, box.adjusted(inset, inset, -inset, -inset)}));
    }
}

studio::Map termMap(Term term, const Dataset& dataset) {
    const studio::InputPlane plane(dataset, dataset.places->width == 1 ? 48 : 24 * 24);
    return {plane.columns, plane.rows, 1, plane.grid({term}).floats};
}

double distanceFromWeight(QPointF from, QPointF to, QPointF place) {
    constexpr int pieces = 48;
    double least = HUGE_VAL;
    for (int i = 0; i <= pieces; ++i) {
        // The curve that `paintWeight` draws.
        const double t = static_cast<double>(i) / pieces;
        const QPointF point(std::lerp(from.x(), to.x(), 1.5 * t * (1 - t) + t * t * t),
                            std::lerp(from.y(), to.y(), t * t * (3 - 2 * t)));
        least = std::min(least, QLineF(point, place).length());
    }
    return least;
}

void paintWeight(QPainter& painter, QPointF from, QPointF to, double weight, double scale) {
    const double strength = std::isfinite(weight / scale) ? std::min(std::abs(weight) / scale, 1.0) : 0;
    const QColor color = strength == 0 ? theme().muted : (weight < 0 ? theme().negative : theme().positive);
    const QPointF pull((to.x() - from.x()) / 2, 0);
    QPainterPath path(from);
    path.cubicTo(from + pull, to - pull, to);
    // Lines up to a pixel wide take the painter's fast path, so weak ones fade instead of thinning.
    painter.strokePath(path, QPen(withAlpha(color, 0.14 + 0.7 * strength),
                                  std::max(1.0, 3.2 * strength * theme().zoom), Qt::SolidLine, Qt::FlatCap));
}

} // namespace epochscope::ui
