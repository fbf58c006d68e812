#pragma once

#include "studio/snapshot.h"

#include <QPainter>

namespace epochscope::ui {

/// A plain neuron, or one that shows `map` as a curve or an image. A class's output has its own colour.
void paintNeuron(QPainter& painter, const QRectF& box, const studio::Map* map, const QColor& positive = {});

/// What an input feature looks like over the plane of `dataset`.
studio::Map termMap(Term term, const Dataset& dataset);

/// Where a weight's line leaves a neuron, and where it enters one.
inline QPointF outletOf(const QRectF& neuron) {
    return {neuron.right(), neuron.center().y()};
}
inline QPointF inletOf(const QRectF& neuron) {
    return {neuron.left(), neuron.center().y()};
}
double distanceFromWeight(QPointF from, QPointF to, QPointF place);

/// Width and strength show the weight's size against `scale`, and colour its sign.
void paintWeight(QPainter& painter, QPointF from, QPointF to, double weight, double scale);

} // namespace epochscope::ui
