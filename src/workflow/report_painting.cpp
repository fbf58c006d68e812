#include "workflow/report_painting.h"

#include "workflow/ticks.h"

#include <QBuffer>
#include <QLocale>

#include <cmath>

namespace epochscope {
namespace {

/// One axis, over the values or their logarithms.
class Axis {
public:
    explicit Axis(Plot::Ruler ruler)
        : m_isLogarithmic(ruler == Plot::Ruler::Logarithmic), m_startsAtZero(ruler == Plot::Ruler::FromZero) {
    }

    void include(double value) {
        if (std::isfinite(positionOf(value))) {
            m_low = std::min(m_low, positionOf(value));
            m_high = std::max(m_high, positionOf(value));
        }
    }

    [[nodiscard]] bool isEmpty() const { return m_high < m_low; }

    /// From 0 to 1, with a margin around the values.
    [[nodiscard]] double shareOf(double value) const {
        const double margin = m_high > m_low ? (m_high - m_low) * 0.05 : 0.5;
        const double low = m_startsAtZero ? 0 : m_low - margin;
        return std::clamp((positionOf(value) - low) / (m_high + margin - low), 0.0, 1.0);
    }

    [[nodiscard]] std::vector<double> ticks(double lines) const {
        if (!m_isLogarithmic) {
            const double low = m_startsAtZero ? 0 : m_low;
            auto round = m_high > low ? roundTicks(low, m_high, std::clamp(static_cast<int>(lines), 5, 10))
                                      : std::vector{low};
            std::erase_if(round, [&](double value) {
                return shareOf(value) == 1 || (shareOf(value) == 0 && value != low);
            });
            return round;
        }
        std::vector<double> values;
        for (int power = static_cast<int>(std::floor(m_low)); power <= m_high + 1; ++power) {
            for (const int digit : m_high - m_low < 2 ? std::vector{1, 2, 5} : std::vector{1}) {
                if (const double value = digit * std::pow(10, power);
                    shareOf(value) > 0 && shareOf(value) < 1) {
                    values.push_back(value);
                }
            }
        }
        return values;
    }

private:
    [[nodiscard]] double positionOf(double value) const {
        return m_isLogarithmic ? std::log10(value) : value;
    }

    bool m_isLogarithmic;
    bool m_startsAtZero;
    double m_low = HUGE_VAL;
    double m_high = -HUGE_VAL;
};

class Plotter {
public:
    Plotter(QPainter& painter, const QRectF& area, const Plot& plot, const PlotColors& colors)
        : m_painter(painter), m_area(area), m_plot(plot), m_colors(colors),
          m_line(painter.fontMetrics().height()) {
        const QFont plain = painter.font();
        QFont bold = plain;
        bold.setWeight(QFont::DemiBold);
        painter.setFont(bold);
        write(takeLines(plot.title.empty() ? 0 : 1.6), Qt::AlignLeft, plot.title, colors.text);
        painter.setFont(plain);
    }

    void paintFacts() {
        const double pitch =
            std::min(m_area.height() / m_line / static_cast<double>(m_plot.entries.size() + 1), 1.6);
        m_area.setWidth(std::min(m_area.width(), 34 * m_line));
        for (const Entry& entry : m_plot.entries) {
            const QRectF row = takeLines(entry.text.empty() ? 1.4 * pitch : pitch);
            const double labels = std::min(13 * m_line, row.width() / 2);
            write(entry.text.empty() ? row : row.adjusted(0, 0, labels - row.width(), 0), Qt::AlignLeft,
                  entry.label, entry.text.empty() ? m_colors.series[0] : m_colors.muted);
            write(row.adjusted(labels, 0, 0, 0), Qt::AlignLeft, entry.text, m_colors.text);
            m_painter.setPen(m_colors.grid);
            m_painter.drawLine(QLineF(row.bottomLeft(), row.bottomRight()).toLine());
        }
    }

    void paintBars() {
        // Where there is no room for all, the shortest go.
        auto entries = m_plot.entries;
        while (entries.size() > 1 && static_cast<double>(entries.size()) * 1.1 * m_line > m_area.height()) {
            entries.erase(std::ranges::min_element(entries, {}, &Entry::value));
        }
        const double pitch = std::min(m_area.height() / m_line / static_cast<double>(entries.size()), 2.4);
        for (const Entry& entry : entries) {
            const QRectF row = takeLines(pitch).adjusted(0, 1, 0, -1);
            QColor fill = m_colors.series[0];
            fill.setAlphaF(0.25F);
            m_painter.setPen(Qt::NoPen);
            m_painter.setBrush(fill);
            m_painter.drawRoundedRect(
                QRectF(
                    row.topLeft(),
                    QSizeF(std::max(row.width() * entry.value /
                                        std::max(std::ranges::max(entries, {}, &Entry::value).value, 1e-30),
                                    2.0),
                           row.height())),
                3, 3);
            write(row.adjusted(m_line / 2, 0, -widthOf(entry.text) - m_line, 0), Qt::AlignLeft, entry.label,
                  m_colors.text);
            write(row.adjusted(0, 0, -m_line / 3, 0), Qt::AlignRight, entry.text, m_colors.text);
        }
    }

    void paintCurves() {
        Axis across(m_plot.across);
        Axis up(m_plot.up);
        if (!m_plot.places.empty()) {
            across.include(-0.4);
            across.include(static_cast<double>(m_plot.places.size()) - 0.6);
        }
        for (const Series& series : m_plot.series) {
            for (const auto& [x, y] : series.points) {
                across.include(x);
                up.include(y);
            }
        }
        if (across.isEmpty() || up.isEmpty()) {
            return;
        }
        paintKey();
        write(takeLines(1.3), Qt::AlignLeft, m_plot.yName, m_colors.muted);
        m_area.adjust(3.6 * m_line, 0, -m_line / 2, -2.4 * m_line);
        m_area.setHeight(std::min(m_area.height(), 1.25 * m_area.width()));
        const auto place = [&](double x, double y) {
            return QPointF(m_area.left() + across.shareOf(x) * m_area.width(),
                           m_area.bottom() - up.shareOf(y) * m_area.height());
        };
        for (const double y : up.ticks(m_area.height() / (3 * m_line))) {
            const QRectF row(m_area.left() - 4 * m_line, place(1, y).y() - m_line / 2, 3.7 * m_line, m_line);
            rule({m_area.left(), row.center().y(), m_area.right(), row.center().y()}, m_colors.grid);
            write(row, Qt::AlignRight, tickText(y), m_colors.muted);
        }
        for (std::size_t i = 0; i < m_plot.places.size(); ++i) {
            const double room = m_area.width() / static_cast<double>(m_plot.places.size());
            write({place(static_cast<double>(i), 1).x() - room / 2, m_area.bottom() + 2, room, m_line},
                  Qt::AlignHCenter, m_plot.places[i], m_colors.muted);
        }
        for (const double x :
             m_plot.places.empty() ? across.ticks(m_area.width() / (5 * m_line)) : std::vector<double>()) {
            const QRectF below(place(x, 1).x() - 3 * m_line, m_area.bottom() + 2, 6 * m_line, m_line);
            rule({below.center().x(), m_area.top(), below.center().x(), m_area.bottom()}, m_colors.grid);
            write(below, Qt::AlignHCenter, tickText(x), m_colors.muted);
        }
        write({m_area.left(), m_area.bottom() + 1.3 * m_line, m_area.width(), m_line}, Qt::AlignHCenter,
              m_plot.xName, m_colors.muted);
        for (const Entry& mark : m_plot.entries) {
            const double x = place(mark.value, 1).x();
            rule({x, m_area.top(), x, m_area.bottom()}, m_colors.text);
            const double wide = std::min(widthOf(mark.label), m_area.width());
            write({std::min(x + 4, m_area.right() - wide),
                   m_area.top() + m_line * static_cast<double>(&mark - m_plot.entries.data()), wide, m_line},
                  Qt::AlignLeft, mark.label, m_colors.text);
        }
        for (const Series& series : m_plot.series) {
            QPolygonF points;
            for (const auto& [x, y] : series.points) {
                points << place(x, y);
            }
            paintSeries(series, points);
        }
    }

private:
    static std::string tickText(double value) {
        const double size = std::abs(value);
        return (size >= 1e6 ? QLocale().toString(value / 1e6) + " M"
                            : QLocale().toString(size < 1e-14 ? 0 : value, 'g', 6))
            .toStdString();
    }

    QRectF takeLines(double lines) {
        const QRectF strip(m_area.topLeft(), QSizeF(m_area.width(), lines * m_line));
        m_area.setTop(strip.bottom());
        return strip;
    }

    [[nodiscard]] double widthOf(const std::string& text) const {
        return m_painter.fontMetrics().horizontalAdvance(QString::fromStdString(text)) + 2;
    }

    void write(const QRectF& box, int alignment, const std::string& text, const QColor& color) {
        m_painter.setPen(color);
        m_painter.drawText(box, alignment | Qt::AlignVCenter | Qt::TextDontClip,
                           m_painter.fontMetrics().elidedText(QString::fromStdString(text).simplified(),
                                                              Qt::ElideRight, static_cast<int>(box.width())));
    }

    void rule(const QLineF& line, const QColor& color) {
        m_painter.setPen(color);
        m_painter.drawLine(QLineF(line.toLine()).translated(0.5, 0.5));
    }

    void paintSeries(const Series& series, const QPolygonF& points) {
        const bool isGuide = series.style == Series::Style::Guide;

        const auto index = static_cast<std::size_t>(std::count_if(
            m_plot.series.data(), &series, [](const Series& other) { return other.takesColor(); }));
        const QColor color =
            isGuide ? m_colors.muted : m_colors.series[series.color.value_or(index) % m_colors.series.size()];
        if (series.style == Series::Style::Cloud) {
            const double size = m_line / (points.size() > 400 ? 6 : 4);
            m_painter.setPen(Qt::NoPen);
            m_painter.setBrush(
                QColor(color.red(), color.green(), color.blue(), points.size() > 400 ? 80 : 140));
            for (const QPointF point : points) {
                m_painter.drawEllipse(point, size, size);
            }
            return;
        }
        m_painter.setPen(QPen(color, isGuide ? 1.5 : 2.2, isGuide ? Qt::DashLine : Qt::SolidLine,
                              Qt::RoundCap, Qt::RoundJoin));
        m_painter.drawPolyline(series.style == Series::Style::Dot ? QPolygonF() : points);
        m_painter.setPen(m_colors.ground);
        m_painter.setBrush(color);
        const double radius = m_line * (series.style == Series::Style::Dot ? 0.4 : 0.26);
        for (const QPointF point :
             isGuide || (series.style == Series::Style::Line && points.size() > 1) ? QPolygonF() : points) {
            m_painter.drawEllipse(point, radius, radius);
        }
    }

    void paintKey() {
        QRectF row;
        for (const Series& series : m_plot.series) {
            if (series.name.empty()) {
                continue;
            }
            const double wide = std::min(widthOf(series.name) + 1.6 * m_line, m_area.width());
            row = wide > row.width() ? takeLines(1.2) : row;
            const QPointF middle(row.left() + 0.6 * m_line, row.center().y());
            paintSeries(series,
                        series.style == Series::Style::Guide
                            ? QPolygonF{middle - QPointF(0.6 * m_line, 0), middle + QPointF(0.6 * m_line, 0)}
                            : QPolygonF{middle});
            write(row.adjusted(1.4 * m_line, 0, 0, 0), Qt::AlignLeft, series.name, m_colors.text);
            row.setLeft(row.left() + wide + m_line / 2);
        }
        takeLines(0.3);
    }

    QPainter& m_painter;
    QRectF m_area;
    const Plot& m_plot;
    const PlotColors& m_colors;
    double m_line;
};

QByteArray pngOf(const QImage& image) {
    QBuffer png;
    image.save(&png, "PNG");
    return png.data();
}

} // namespace

void paintPlot(QPainter& painter, const QRectF& area, const Plot& plot, const PlotColors& colors) {
    painter.setRenderHint(QPainter::Antialiasing);
    Plotter plotter(painter, area, plot, colors);
    if (plot.kind == Plot::Kind::Curves) {
        plotter.paintCurves();
    } else {
        plot.kind == Plot::Kind::Bars ? plotter.paintBars() : plotter.paintFacts();
    }
}

void paintPlots(QPainter& painter, const QRectF& area, std::span<const Plot> plots,
                const PlotColors& colors) {
    const double gap = 2.0 * painter.fontMetrics().height();
    const bool isCrowded = plots.size() > 2 && area.width() < 6 * gap * static_cast<double>(plots.size());
    const std::size_t across = isCrowded ? (plots.size() + 1) / 2 : plots.size();
    const double height = isCrowded ? area.height() / 2 : area.height();
    for (std::size_t i = 0; i < plots.size(); ++i) {
        const bool isBelow = i >= across;
        const double pitch =
            (area.width() + gap) / static_cast<double>(isBelow ? plots.size() - across : across);
        paintPlot(painter,
                  {area.left() + static_cast<double>(i % across) * pitch, area.top() + (isBelow ? height : 0),
                   pitch - gap, height},
                  plots[i], colors);
    }
}

void saveReportPicture(const lab::Report& report, const Path& file) {
    constexpr int margin = 24;
    constexpr int plotHeight = 440;
    QFont font;
    font.setPixelSize(14);
    QStringList sentences;
    for (const auto* list : {&report.failures, &report.findings}) {
        std::ranges::transform(*list, std::back_inserter(sentences), QString::fromStdString);
    }
    const int width = 540 * std::max(static_cast<int>(report.plots.size()), 2);
    const QRect words = QFontMetrics(font).boundingRect({margin, plotHeight + 2 * margin, width, 0},
                                                        Qt::TextWordWrap, sentences.join('\n'));
    QImage image(width + 2 * margin, words.bottom() + margin, QImage::Format_RGB32);
    const PlotColors colors;
    image.fill(colors.ground);
    QPainter painter(&image);
    painter.setFont(font);
    paintPlots(painter, {margin, margin, 1.0 * width, plotHeight}, report.plots, colors);
    painter.setPen(colors.text);
    painter.drawText(QRect(words.topLeft(), QSize(width, words.height())), Qt::TextWordWrap,
                     sentences.join('\n'));
    painter.end();
    writeFile(file, viewOf(pngOf(image)));
}

QByteArray plotPicture(const Plot& plot, QSize size) {
    QImage image(2 * size, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    const PlotColors colors;
    image.fill(colors.ground);
    QFont font;
    font.setPixelSize(12);
    QPainter painter(&image);
    painter.setFont(font);
    paintPlot(painter, QRectF({}, size).adjusted(2, 2, -6, -2), plot, colors);
    painter.end();
    return pngOf(image);
}

} // namespace epochscope
