#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "inside/inside_cards.h"

namespace epochscope::ui {
namespace {

/// The parabola through the three nearest values, which is exact for the bowl of a linear neuron.
double between(const auto& valueAt, double place, unsigned count) {
    const int middle = std::clamp(static_cast<int>(std::lround(place)), 1, static_cast<int>(count) - 2);
    const double offset = place - middle;
    const double before = valueAt(middle - 1);
    const double at = valueAt(middle);
    const double after = valueAt(middle + 1);
    return at + offset * (after - before) / 2 + offset * offset * (after - 2 * at + before) / 2;
}

/// Bands of equal height, darker downhill.
QImage contoursOf(const studio::Map& losses, int side) {
    constexpr int bands = 12;
    const auto [low, high] = std::ranges::minmax(losses.values);
    std::array<QRgb, bands> colors{};
    for (int band = 0; band < bands; ++band) {
        colors.at(band) =
            mix(theme().card, theme().positive, 0.6 * std::pow(1 - band / (bands - 0.5), 1.4)).rgb();
    }
    QImage image(side, side, QImage::Format_RGB32);
    std::vector<double> line(losses.columns);
    for (int y = 0; y < side; ++y) {
        for (std::size_t column = 0; column < line.size(); ++column) {
            line[column] = between([&](int row) { return losses.values[row * line.size() + column]; },
                                   (y + 0.5) / side * (losses.rows - 1), losses.rows);
        }
        for (int x = 0; x < side; ++x) {
            const double height = (between([&](int column) { return line[column]; },
                                           (x + 0.5) / side * (losses.columns - 1), losses.columns) -
                                   low) /
                                  (high - low);
            image.setPixel(x, y,
                           colors.at(height > 0
                                         ? static_cast<int>(std::min(std::sqrt(height) * bands, bands - 1.0))
                                         : 0));
        }
    }
    return image;
}

class SurfaceCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(SurfaceCard)

public:
    explicit SurfaceCard(studio::Studio& studio) : ViewCard(studio, View::Surface) {
        m_canvas->setToolTip(plainTip(
            tr("Each place is one choice of weight and bias; the stronger its blue, the lower the error. "
               "The line is the way that training has come.")));
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override {
        return insights().surface ? insights().descent : nullptr;
    }

    void paint(QPainter& painter, const QRectF& area) override {
        const double reach = insights().surface->reach;
        const Feature weight{tr("weight").toStdString()};
        const Feature bias{tr("bias").toStdString()};
        const Frame frame = frameIn(painter, area, {-reach, -reach, 2 * reach, 2 * reach}, bias, true, 1);
        // Twice the pixels, scaled down, smooth the bands' edges.
        const int side = std::min(2 * static_cast<int>(frame.area.width()), 1000);
        if (std::exchange(m_drawn, {insights().surface, side, theme().isDark}) != m_drawn) {
            m_contours = contoursOf(insights().surface->losses, side)
                             .scaled(frame.area.size().toSize() * devicePixelRatioF(), Qt::IgnoreAspectRatio,
                                     Qt::SmoothTransformation);
        }
        paintRounded(painter, frame.area, space::tight, m_contours);
        paintAxes(painter, area, frame, weight, bias);

        const auto& steps = insights().descent->path;
        paintLabel(painter,
                   {area.left(), frame.area.bottom() + 2 * painter.fontMetrics().height() + space::normal,
                    area.width(), 1.0 * painter.fontMetrics().height()},
                   Qt::AlignHCenter,
                   tr("weight %1 · bias %2").arg(valueText(steps.back()[0]), valueText(steps.back()[1])),
                   theme().muted);
        QPolygonF path;
        for (const auto& weights : steps) {
            const QPointF place = frame.at(weights[0], weights[1]);
            if (path.empty() || (place - path.back()).manhattanLength() > 1.5 || &weights == &steps.back()) {
                path << place;
            }
        }
        painter.setClipRect(frame.area);
        painter.setPen(QPen(theme().text, theme().zoom));
        painter.drawPolyline(path);
        for (const QPointF place : path.first(std::min<qsizetype>(path.size(), 60))) {
            paintDot(painter, place, 2.2 * theme().zoom, theme().text, false);
        }
        paintDot(painter, path.front(), 5 * theme().zoom, theme().text, true);
        paintDot(painter, path.back(), 6 * theme().zoom, theme().negative, false);
    }

    std::tuple<std::shared_ptr<const studio::Surface>, int, bool> m_drawn;
    QImage m_contours;
};

} // namespace

Card* surfaceCard(studio::Studio& studio) {
    return new SurfaceCard(studio);
}

} // namespace epochscope::ui
