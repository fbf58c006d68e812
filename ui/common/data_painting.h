#pragma once

#include "studio/input_plane.h"
#include "studio/snapshot.h"
#include "workflow/data_loading.h"

#include <QImage>
#include <QPainter>

// Drawing that the gallery, the network and the outcome share.
namespace epochscope::ui {

/// Maps the values in `range`, where y grows upwards, onto `area`.
struct Frame {
    QRectF range;
    QRectF area;

    [[nodiscard]] QPointF at(double x, double y) const;
};

/// The frame within `whole` that leaves room for axes over `range`, and for `linesBelow` more of text.
Frame frameIn(const QPainter& painter, const QRectF& whole, const QRectF& range, const Feature& y,
              bool square, int linesBelow);
/// Ticks in the user's own units.
void paintAxes(QPainter& painter, const QRectF& whole, const Frame& frame, const Feature& x,
               const Feature& y);

/// What a picture of small data spans: both inputs, or the input and the target. Standardised.
QRectF rangeOf(const Dataset& dataset);

/// Training points are filled and validation points are rings.
void paintPoints(QPainter& painter, const Dataset& dataset, const Frame& frame, double radius);
void paintDot(QPainter& painter, QPointF centre, double radius, const QColor& color, bool isRing);

/// A one-row map as a line across the frame.
QPolygonF curveOf(const studio::Map& map, const Frame& frame);

/// Leaves the few largest values to saturate, so that the rest show.
double scaleOf(const studio::Map& map);
/// A map of three channels gives colours around grey. Any other is blue where values are positive and orange
/// where negative, at full strength from `scale` on.
QImage signedImage(const studio::Map& map, double scale, const QColor& positive = {});
/// The standardised target at which its colour is at full strength.
constexpr double quantityScale = 2;

/// A sample as a picture, or a null image if it is none.
QImage sampleImage(const Samples& samples, const std::vector<unsigned>& shape, std::size_t row);

/// Draws `image` smoothly into a rounded rectangle.
void paintRounded(QPainter& painter, const QRectF& area, double radius, const QImage& image);

/// The same with hard edges between its pixels.
void paintCells(QPainter& painter, const QRectF& area, const QImage& image);

/// That of the class or target which one of a network's `outputs` stands for.
QString outputName(const DataSource& source, const Encoding& encoding, std::size_t outputs,
                   std::size_t output);

} // namespace epochscope::ui
