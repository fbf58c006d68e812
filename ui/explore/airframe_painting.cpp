#include "explore/airframe_painting.h"

#include "common/theme.h"
#include "samples/aircraft.h"

namespace epochscope::ui {
namespace {

QColor colorOfHeight(double height) {
    constexpr double highest = 0.075;
    constexpr double floor = 0.0006;
    return withAlpha(theme().positive, std::pow(std::clamp((height - floor) / highest, 0.0, 1.0), 0.6));
}

QImage clearSquare(int side) {
    QImage image(side, side, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    return image;
}

} // namespace

QImage airframeImage(std::span<const double> heights) {
    QImage image = clearSquare(Stations::along);
    for (std::size_t i = 0; i < std::min(heights.size(), Stations::cells().size()); ++i) {
        const auto back = static_cast<int>(Stations::cells()[i] % Stations::along);
        const auto out = static_cast<int>(Stations::cells()[i] / Stations::along);
        image.setPixelColor(image.width() / 2 + out, back, colorOfHeight(heights[i]));
        image.setPixelColor(image.width() / 2 - 1 - out, back, colorOfHeight(heights[i]));
    }
    return image;
}

QImage airframeImage(unsigned number, int side) {
    const Airframe frame(1, number);
    QImage image = clearSquare(side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            image.setPixelColor(
                x, y, colorOfHeight(frame.height((y + 0.5) / side, std::abs((x + 0.5) / side - 0.5))));
        }
    }
    return image;
}

} // namespace epochscope::ui
