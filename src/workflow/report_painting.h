#pragma once

#include "lab/report.h"
#include "readers/files.h"

#include <QPainter>

// Needs a QGuiApplication, for its fonts.
namespace epochscope {

/// The defaults are for paper.
struct PlotColors {
    QColor ground = Qt::white;
    QColor text = QColor(0x1b1f2e);
    QColor muted = QColor(0x636b80);
    QColor grid = QColor(0xdfe2ec);
    std::vector<QColor> series{0x1c77d2, 0xee8014, 0x14a37f, 0xcc6fb0,
                               0xd9bd1f, 0x7d879c, 0x9c5b32, 0x62cde6};
};

void paintPlot(QPainter& painter, const QRectF& area, const Plot& plot, const PlotColors& colors);
/// Side by side, or in two rows where that is too narrow.
void paintPlots(QPainter& painter, const QRectF& area, std::span<const Plot> plots, const PlotColors& colors);

/// As PNG, with two pixels for each of `size`.
QByteArray plotPicture(const Plot& plot, QSize size);
/// The plots above the findings, as PNG.
void saveReportPicture(const lab::Report& report, const Path& file);

} // namespace epochscope
