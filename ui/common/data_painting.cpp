#include "common/data_painting.h"

#include "common/theme.h"

#include <QObject>

#include <algorithm>
#include <cmath>

namespace epochscope::ui {
namespace {

constexpr std::size_t maxPoints = 1500;

} // namespace

QPointF Frame::at(double x, double y) const {
    // Far-off values are pulled in, since huge coordinates stall the painter.
    const auto share = [](double value) {
        return std::isfinite(value) ? std::clamp(value, -10.0, 10.0) : 10;
    };
    return {area.left() + share((x - range.left()) / range.width()) * area.width(),
            area.bottom() - share((y - range.top()) / range.height()) * area.height()};
}

QRectF rangeOf(const Dataset& dataset) {
    const studio::InputPlane plane(dataset);
    if (dataset.places->width == 2) {
        return {QPointF(plane.low[0], plane.low[1]), QPointF(plane.high[0], plane.high[1])};
    }
    if (dataset.reach > 0) {
        return {QPointF(plane.low[0], plane.low[0]), QPointF(plane.high[0], plane.high[0])};
    }
    const auto [low, high] = std::ranges::minmax(dataset.samples->targets);
    const double margin = high > low ? 0.12 * (high - low) : 1;
    return {QPointF(plane.low[0], low - margin), QPointF(plane.high[0], high + margin)};
}

void paintDot(QPainter& painter, QPointF centre, double radius, const QColor& color, bool isRing) {
    painter.setPen(isRing ? QPen(color, radius * 0.5) : QPen(withAlpha(theme().card, 0.85), radius * 0.25));
    painter.setBrush(isRing ? theme().card : color);
    painter.drawEllipse(centre, radius * (isRing ? 0.85 : 1), radius * (isRing ? 0.85 : 1));
}

void paintPoints(QPainter& painter, const Dataset& dataset, const Frame& frame, double radius) {
    const Samples& samples = *dataset.places;
    for (const Rows* part : {&dataset.split.training, &dataset.split.validation}) {
        const bool isValidation = part == &dataset.split.validation;
        for (const std::uint32_t row :
             dataset.reach > 0
                 ? *part
                 : spreadOf(*part, (maxPoints * part->size() + samples.rows - 1) / samples.rows)) {
            const float target = samples.targets[row];
            const QPointF centre =
                frame.at(samples.input(row, 0), samples.width == 2 ? samples.input(row, 1) : target);
            if (dataset.encoding.classifies()) {
                paintDot(painter, centre, radius, theme().classColor(static_cast<std::size_t>(target)),
                         isValidation);
            } else if (samples.width == 1) {
                paintDot(painter, centre, radius, theme().classColor(isValidation ? 1 : 0), isValidation);
            } else {
                painter.setPen(QPen(withAlpha(theme().text, isValidation ? 0.8 : 0.2), radius * 0.3));
                painter.setBrush(theme().signedColor(target / quantityScale));
                painter.drawEllipse(centre, radius, radius);
            }
        }
    }
}

QPolygonF curveOf(const studio::Map& map, const Frame& frame) {
    QPolygonF curve;
    for (unsigned i = 0; i < map.columns; ++i) {
        curve << frame.at(frame.range.left() + frame.range.width() * (i + 0.5) / map.columns, map.values[i]);
    }
    return curve;
}

double scaleOf(const studio::Map& map) {
    double squares = 0;
    double largest = 1e-12;
    for (const float value : map.values) {
        squares += double{value} * value;
        largest = std::max<double>(largest, std::abs(value));
    }
    return std::min(largest, 1e-12 + 2.5 * std::sqrt(squares / static_cast<double>(map.values.size())));
}

QImage signedImage(const studio::Map& map, double scale, const QColor& positive) {
    if (map.channels == 3) {
        std::vector<std::uint8_t> levels(map.values.size());
        std::ranges::transform(map.values, levels.begin(), [&](float value) {
            return static_cast<std::uint8_t>(value / scale > -1 ? 127.5 * (std::min(value / scale, 1.0) + 1)
                                                                : 0);
        });
        return QImage(levels.data(), static_cast<int>(map.columns), static_cast<int>(map.rows),
                      qsizetype{3} * map.columns, QImage::Format_RGB888)
            .copy();
    }
    constexpr int steps = 32;
    std::array<QRgb, 2 * steps + 1> colors{};
    for (int i = -steps; i <= steps; ++i) {
        const double share = static_cast<double>(i) / steps;
        colors.at(i + steps) =
            (positive.isValid() ? mix(theme().card, positive, share) : theme().signedColor(share)).rgb();
    }
    QImage image(static_cast<int>(map.columns), static_cast<int>(map.rows), QImage::Format_RGB32);
    std::ranges::transform(map.values, reinterpret_cast<QRgb*>(image.bits()), [&](float value) {
        const double share = std::isfinite(value / scale) ? std::clamp(value / scale, -1.0, 1.0) : 0;
        return colors.at(std::lround(share * steps) + steps);
    });
    return image;
}

QImage sampleImage(const Samples& samples, const std::vector<unsigned>& shape, std::size_t row) {
    const bool isColour = shape.size() == 3 && shape[2] == 3;
    if ((shape.size() != 2 && !isColour) || row >= samples.rows) {
        return {};
    }
    std::vector<std::uint8_t> levels(samples.width);
    if (samples.bytes.empty()) {
        const auto values = std::span(samples.floats).subspan(row * samples.width, samples.width);
        const auto range = std::ranges::minmax(values);
        std::ranges::transform(values, levels.begin(), [&](float value) {
            return static_cast<std::uint8_t>(
                range.max > range.min ? 255 * ((value - range.min) / (range.max - range.min)) : 0);
        });
    } else {
        std::copy_n(&samples.bytes[row * samples.width], samples.width, levels.begin());
    }
    QImage image =
        QImage(levels.data(), static_cast<int>(shape[1]), static_cast<int>(shape[0]),
               samples.width / shape[0], isColour ? QImage::Format_RGB888 : QImage::Format_Indexed8)
            .copy();
    if (isColour) {
        return image;
    }
    // Strokes on black are shown in ink on the theme's ground. A grey photo stays as it is.
    const bool isOnBlack = std::ranges::count(levels, 0) * 8 > std::ssize(levels);
    QList<QRgb> inks;
    for (int level = 0; level < 256; ++level) {
        inks << (isOnBlack ? mix(theme().field, theme().text, level / 255.0).rgb()
                           : qRgb(level, level, level));
    }
    image.setColorTable(inks);
    return image.convertToFormat(QImage::Format_RGB32);
}

void paintRounded(QPainter& painter, const QRectF& area, double radius, const QImage& image) {
    // A brush tiles, so an image that was not scaled first would bleed its far edge in.
    const QSize pixels = (area.size() * painter.device()->devicePixelRatioF()).toSize().expandedTo({1, 1});
    QBrush brush(image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    brush.setTransform(QTransform::fromTranslate(area.left(), area.top())
                           .scale(area.width() / pixels.width(), area.height() / pixels.height()));
    painter.setPen(Qt::NoPen);
    painter.setBrush(brush);
    painter.drawRoundedRect(area, radius, radius);
}

void paintCells(QPainter& painter, const QRectF& area, const QImage& image) {
    // Scaled here, since an SVG's viewer would blur it.
    const QRect box = area.toRect();
    painter.drawImage(box,
                      image.scaled((box.size() * painter.device()->devicePixelRatioF()).expandedTo({1, 1})));
    painter.setPen(theme().border);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5));
}

QString outputName(const DataSource& source, const Encoding& encoding, std::size_t outputs,
                   std::size_t output) {
    return encoding.classifies() ? className(source, encoding, outputs == 1 ? 1 : output)
                                 : QString::fromStdString(encoding.targets[output].name).simplified();
}

} // namespace epochscope::ui
