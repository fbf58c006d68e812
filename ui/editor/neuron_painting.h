#pragma once

#include "studio/snapshot.h"

#include <QPainter>

namespace epochscope::ui {

/// A plain neuron, or one that shows `map` as a curve or an image. A class's output has its own colour.
void paintNeuron(QPainter& painter, const QRectF& box, const studio::Map* map, const QColor& positive = {});

/// What one of `inputs` looks like as a map: a ramp along its own axis.
studio::Map inputMap(unsigned input, unsigned inputs);

/// Width and strength show the weight's size against `scale`, and colour its sign.
void paintWeight(QPainter& painter, QPointF from, QPointF to, double weight, double scale);

} // namespace epochscope::ui
