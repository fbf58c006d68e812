#include "charts/chart_scale.h"

#include <gmock/gmock.h>

#include <cmath>

namespace epochscope::studio {
namespace {

TEST(ChartData, ThinningKeepsEndsAndSpikes) {
    QList<QPointF> points;
    for (int i = 0; i < 10'000; ++i) {
        points.append({1.0 * i, i == 4321 ? 9.0 : (i == 77 ? -9.0 : 0.0)});
    }
    const auto kept = thinned(points, 50);
    EXPECT_EQ(kept.size(), 102);
    EXPECT_TRUE(std::ranges::is_sorted(kept, {}, &QPointF::x));
    for (const int index : {0, 77, 4321, 9999}) {
        EXPECT_TRUE(kept.contains(points[index])) << index;
    }
}

TEST(ChartData, TicksAreRound) {
    EXPECT_THAT(roundTicks(-3, 47, 5), ::testing::ElementsAre(0, 10, 20, 30, 40));
    QStringList labels;
    for (const ui::AxisTick& tick : ui::ticksFor(-3.2, 0.1, 5, ui::Scale::Logarithmic)) {
        labels << tick.text;
    }
    EXPECT_EQ(labels.join(' ').toStdString(), "0.001 0.01 0.1 1");
}

TEST(ChartData, AnotherRunThatBlewUpDoesNotFlattenTheCurves) {
    ChartData data{{{0, 1}, {1, 0.5}}, {}, {}};
    data.overlays.emplace_back().median = {{0, 1}, {40, 1e12}};
    const QRectF range = ui::wholeRange(data, ui::Scale::Plain, 0, false);
    EXPECT_LT(range.height(), 2);
    EXPECT_GE(range.right(), 40);
}

TEST(ChartData, ALossOfZeroHasAPlaceOnALogarithmicAxis) {
    const QRectF range = ui::wholeRange({{{0, 1}, {1, 0}}, {}, {}}, ui::Scale::Logarithmic, 0, false);
    EXPECT_TRUE(std::isfinite(range.height()));
    EXPECT_TRUE(range.contains(1, ui::positionOf(0, ui::Scale::Logarithmic)));
}

} // namespace
} // namespace epochscope::studio
