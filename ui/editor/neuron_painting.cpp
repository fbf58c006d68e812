#include "editor/neuron_painting.h"

#include "common/data_painting.h"
#include "common/theme.h"

#include <QPainterPath>

#include <cmath>

namespace epochscope::ui {
namespace {

/// Leaves the few largest values to saturate, so that the rest show.
double scaleOf(const studio::Map& map) {
    double squares = 0;
    double largest = 1e-12;
    for (const float value : map.values) {
        squares += double{value} * value;
        largest = std::max<double>(largest, std::abs(value));
    }
    return std::min(largest, 1e-12 + 2.5 * std::sqrt(squares / static_cast<double>(map.values.size())));
}

} // namespace

void paintNeuron(QPainter& painter, const QRectF& box, const studio::Map* map, const QColor& positive) {
    const double radius = map != nullptr ? box.width() / 6 : box.width() / 2;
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
        painter.setPen(QPen(theme().accent, 1.5));
        painter.drawPolyline(
            curveOf(*map, {{0, -reach, 1, 2 * reach}, box.adjusted(inset, inset, -inset, -inset)}));
    }
}

studio::Map inputMap(unsigned input, unsigned inputs) {
    constexpr unsigned side = 16;
    studio::Map map{side, inputs == 1 ? 1 : side, 1, {}};
    for (unsigned cell = 0; cell < map.columns * map.rows; ++cell) {
        const unsigned along = input == 0 ? cell % side : side - 1 - cell / side;
        map.values.push_back(2 * static_cast<float>(along) / (side - 1) - 1);
    }
    return map;
}

void paintWeight(QPainter& painter, QPointF from, QPointF to, double weight, double scale) {
    const double strength = std::isfinite(weight / scale) ? std::min(std::abs(weight) / scale, 1.0) : 0;
    const QColor color = strength == 0 ? theme().muted : (weight < 0 ? theme().negative : theme().positive);
    const QPointF pull((to.x() - from.x()) / 2, 0);
    QPainterPath path(from);
    path.cubicTo(from + pull, to - pull, to);
    // Lines up to a pixel wide take the painter's fast path, so weak ones fade instead of thinning.
    painter.strokePath(path, QPen(withAlpha(color, 0.14 + 0.7 * strength), std::max(1.0, 3.2 * strength),
                                  Qt::SolidLine, Qt::FlatCap));
}

} // namespace epochscope::ui
