#include "charts/chart_scale.h"

#include "common/number_text.h"

#include <cmath>

namespace epochscope::ui {

double positionOf(double value, Scale scale) {
    constexpr double floor = 1e-12;
    return scale == Scale::Logarithmic ? std::log10(std::max(value, floor)) : value;
}

QRectF wholeRange(const studio::ChartData& data, Scale scale, double xLimit, bool skipsStart) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    QList<QPointF> all = data.training + data.validation + data.future[0] + data.future[1];
    for (const studio::Overlay& overlay : data.overlays) {
        // A run that blew up leaves the top, or it would flatten all others.
        const bool hasBlownUp =
            scale == Scale::Plain && std::ranges::any_of(overlay.median, [&](QPointF point) {
                return point.y() > 10 * overlay.median.front().y();
            });
        all += hasBlownUp ? QList{QPointF(overlay.median.back().x(), 0)} : overlay.median;
    }
    const double reached = all.isEmpty() ? 0 : std::ranges::max(all, {}, &QPointF::x).x();
    // The plunge from the untrained start would flatten all that follows.
    const double start = skipsStart && all.size() > 200 ? reached / 50 : 0;
    for (const QPointF point : std::as_const(all)) {
        if (point.x() < start) {
            continue;
        }
        low = std::min(low, positionOf(point.y(), scale));
        high = std::max(high, positionOf(point.y(), scale));
    }
    if (all.isEmpty()) {
        low = 0;
        high = 1;
    }
    if (scale == Scale::Logarithmic) {
        low = std::floor(low * 2) / 2;
        high = std::max(std::ceil(high * 2) / 2, low + 0.5);
    } else if (scale == Scale::Percent) {
        low = std::min(std::floor(low / 10) * 10, 90.0);
        high = 100;
    } else {
        const double step = high > 0 ? roundStep(high, 5) : 1;
        low = 0;
        high = std::max(std::ceil(high / step), 1.0) * step;
    }

    constexpr double shortRun = 20;
    double right = reached > 0 ? roundStep(reached, 1) : 1;
    if (xLimit > 0) {
        right = std::max(std::min(std::max(right, shortRun), xLimit), reached);
    }
    // A curve or a tick on the very edge would be cut in half.
    const double air = (high - low) / 60;
    return {0, low - air, right * 1.0001, high - low + 2 * air};
}

std::vector<AxisTick> ticksFor(double low, double high, int most, Scale scale) {
    std::vector<AxisTick> ticks;
    const auto addIfInside = [&](double value, double step) {
        const double position = positionOf(value, scale);
        if (position >= low - 1e-9 * (high - low) && position <= high + 1e-9 * (high - low)) {
            ticks.push_back({position, tickText(value, step) + (scale == Scale::Percent ? "%" : "")});
        }
    };
    if (scale == Scale::Logarithmic && high - low >= 1) {
        const int stride = static_cast<int>(std::ceil((high - low) / most));
        for (auto power = static_cast<int>(std::floor(low)); power <= high; ++power) {
            for (const int digit : {1, 2, 5}) {
                if (power % stride == 0 && (digit == 1 || 3 * (high - low) <= most + 1)) {
                    addIfInside(digit * std::pow(10, power), std::pow(10, power));
                }
            }
        }
        return ticks;
    }
    const double from = scale == Scale::Logarithmic ? std::pow(10, low) : low;
    const double to = scale == Scale::Logarithmic ? std::pow(10, high) : high;
    for (const double value : roundTicks(from, to, most)) {
        addIfInside(value, roundStep(to - from, most));
    }
    return ticks;
}

} // namespace epochscope::ui
