#include "outcome/plane_view.h"

#include "common/theme.h"
#include "common/widgets.h"

#include <QPaintEngine>

namespace epochscope::ui {
namespace {

double radiusIn(const Frame& frame) {
    return std::clamp(frame.area.height() / 100, 2.9 * theme().zoom, 5.0 * theme().zoom);
}

/// Each cell in the colour of its likeliest class, stronger the clearer that class leads.
QImage classImage(const studio::Map& answers) {
    QImage image(static_cast<int>(answers.columns), static_cast<int>(answers.rows), QImage::Format_RGB32);
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t at = 0; at < answers.values.size(); at += answers.channels) {
        const auto cell = std::span(answers.values).subspan(at, answers.channels);
        const unsigned best = classOf(cell);
        auto probabilities = probabilitiesOf(cell);
        const double top = std::exchange(probabilities[best], 0);
        *pixel++ =
            mix(theme().card, theme().classColor(best), 0.42 * (top - std::ranges::max(probabilities))).rgb();
    }
    return image;
}

/// In flat colours. The answers are interpolated first, so that the boundary is no staircase.
QImage flatClassImage(const studio::Map& answers, QSize size) {
    std::vector<QRgb> colors(std::max(answers.channels, 2U));
    for (std::size_t label = 0; label < colors.size(); ++label) {
        colors[label] = mix(theme().card, theme().classColor(label), 0.38).rgb();
    }
    const auto split = [](int pixel, int pixels, unsigned cells) {
        const double place = std::clamp((pixel + 0.5) * cells / pixels - 0.5, 0.0, cells - 1.0);
        return std::tuple(static_cast<std::size_t>(place), static_cast<std::size_t>(std::ceil(place)),
                          static_cast<float>(place - std::floor(place)));
    };
    QImage image(size, QImage::Format_RGB32);
    std::vector<float> line(std::size_t{answers.columns} * answers.channels);
    std::vector<float> cell(answers.channels);
    for (int y = 0; y < size.height(); ++y) {
        const auto [above, below, down] = split(y, size.height(), answers.rows);
        for (std::size_t i = 0; i < line.size(); ++i) {
            line[i] = answers.values[above * line.size() + i] * (1 - down) +
                      answers.values[below * line.size() + i] * down;
        }
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < size.width(); ++x) {
            const auto [left, right, across] = split(x, size.width(), answers.columns);
            for (std::size_t i = 0; i < cell.size(); ++i) {
                cell[i] =
                    line[left * cell.size() + i] * (1 - across) + line[right * cell.size() + i] * across;
            }
            pixels[x] = colors[classOf(cell)];
        }
    }
    return image;
}

} // namespace

PlaneView::PlaneView(studio::Studio& studio) : OutcomeView(studio), m_studio(studio) {
    setObjectName("plane");
    followData();
}

void PlaneView::setShowsClasses(bool showsClasses) {
    m_showsClasses = showsClasses;
    update();
}

void PlaneView::setKeyCursor(QPointF place) {
    m_keyCursor = place;
    update();
}

const Feature& PlaneView::verticalFeature() const {
    const Encoding& encoding = dataset().encoding;
    return encoding.inputs.size() == 2 ? encoding.inputs[1] : encoding.targets[0];
}

QPointF PlaneView::valueAt(QPointF place) const {
    const auto& [range, area] = m_frame;
    return {dataset().encoding.inputs[0].decode(
                static_cast<float>(range.left() + (place.x() - area.left()) / area.width() * range.width())),
            verticalFeature().decode(static_cast<float>(range.top() + (area.bottom() - place.y()) /
                                                                          area.height() * range.height()))};
}

QPointF PlaneView::placeOf(QPointF value) const {
    return m_frame.at(dataset().encoding.inputs[0].encode(value.x()), verticalFeature().encode(value.y()));
}

void PlaneView::followData() {
    takeData(m_studio);
    m_frame.range = rangeOf(dataset());
    m_points = {};
    setToolTip(
        plainTip(dataset().encoding.classifies()
                     ? tr("The background shows the class that the network would answer at each place, paler "
                          "where it is unsure. Rings are validation samples, which it never trains on.")
                     : tr("The network's answer at each place, behind the samples. It never trains on the "
                          "validation samples.")));
}

void PlaneView::paint(QPainter& painter, const studio::Pictures& pictures) {
    const Encoding& encoding = dataset().encoding;
    const bool isFlat = encoding.inputs.size() == 2;
    const bool isCurve = !isFlat && !encoding.classifies();
    const Frame& frame = m_frame = frameIn(painter, rect(), m_frame.range, verticalFeature(), isFlat, 1);
    const studio::Map& answers = pictures.answers;
    const bool hasAnswers = !answers.values.empty();

    if (hasAnswers && !isCurve) {
        paintRounded(painter, frame.area, space::tight,
                     !encoding.classifies()
                         ? signedImage(answers, quantityScale)
                         : (m_showsClasses
                                ? flatClassImage(answers, frame.area.size().toSize().boundedTo({500, 500}))
                                : classImage(answers)));
    }
    painter.save();
    painter.setClipRect(frame.area);
    paintBumps(painter, pictures);
    if (painter.paintEngine()->type() == QPaintEngine::SVG) {
        paintPoints(painter, dataset(), frame, radiusIn(frame));
    } else {
        painter.drawPixmap(frame.area.topLeft(), pointsLayer(frame));
    }
    if (hasAnswers && isCurve) {
        painter.setPen(QPen(theme().text, 2.2 * theme().zoom, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(curveOf(answers, frame));
    }
    if (const auto& descent = m_studio.snapshot().insights.descent;
        descent && isFlat && encoding.classifies() && encoding.terms.empty()) {
        paintLines(painter, *descent);
    }
    if (hasFocus()) {
        painter.setPen(QPen(theme().text, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(keyCursor(), space::normal, space::normal);
    }
    painter.restore();
    paintAxes(painter, rect(), frame, encoding.inputs[0], verticalFeature());
    paintKey(painter, frame);
}

void PlaneView::paintBumps(QPainter& painter, const studio::Pictures& pictures) const {
    const bool isFlat = dataset().encoding.inputs.size() == 2;
    for (const auto& [x, y, width] : pictures.bumps) {
        const QPointF centre =
            isFlat ? m_frame.at(x, y) : QPointF(m_frame.at(x, 0).x(), m_frame.area.bottom() - space::normal);
        const QPointF reach = m_frame.at(x + width, y - width) - m_frame.at(x, y);
        painter.setPen(QPen(withAlpha(theme().text, 0.5), theme().zoom));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(centre, reach.x(), isFlat ? reach.y() : space::tight);
        painter.setPen(QPen(theme().text, 2 * theme().zoom));
        painter.drawLine(centre - QPointF(space::tight, 0), centre + QPointF(space::tight, 0));
        painter.drawLine(centre - QPointF(0, space::tight), centre + QPointF(0, space::tight));
    }
}

void PlaneView::paintLines(QPainter& painter, const studio::Descent& descent) const {
    // The line where the sum is 0, and fading behind it the few that it was before.
    constexpr int mostLines = 4;
    const auto& path = descent.path;
    int age = 0;
    for (auto weights = path.rbegin(); weights != path.rend() && age < mostLines; ++weights) {
        const QPointF normal((*weights)[0], (*weights)[1]);
        const double length = std::hypot(normal.x(), normal.y());
        if (length == 0 || (weights != path.rbegin() && *weights == *(weights - 1))) {
            continue;
        }
        const QPointF foot = -normal * (*weights)[2] / length / length;
        const QPointF along =
            QPointF(-normal.y(), normal.x()) / length * (m_frame.range.width() + m_frame.range.height()) * 2;
        painter.setPen(age == 0 ? QPen(theme().text, 2 * theme().zoom)
                                : QPen(withAlpha(theme().text, 0.6 / age), theme().zoom, Qt::DashLine));
        painter.drawLine(m_frame.at((foot - along).x(), (foot - along).y()),
                         m_frame.at((foot + along).x(), (foot + along).y()));
        ++age;
    }
    if (descent.lastRow && descent.lastRow < dataset().places->rows && path.size() > 1 &&
        m_studio.snapshot().state <= studio::Snapshot::State::Training) {
        const bool hasMoved = path.back() != path[path.size() - 2];
        painter.setPen(QPen(hasMoved ? theme().danger : theme().text, (hasMoved ? 3 : 1.2) * theme().zoom));
        painter.setBrush(Qt::NoBrush);
        const double radius = radiusIn(m_frame) + 5;
        painter.drawEllipse(m_frame.at(dataset().places->input(*descent.lastRow, 0),
                                       dataset().places->input(*descent.lastRow, 1)),
                            radius, radius);
    }
}

const QPixmap& PlaneView::pointsLayer(const Frame& frame) {
    const QSize pixels = (frame.area.size() * devicePixelRatioF()).toSize();
    if (m_points.size() != pixels || m_pointsAreDark != theme().isDark) {
        m_pointsAreDark = theme().isDark;
        m_points = QPixmap(pixels);
        m_points.setDevicePixelRatio(devicePixelRatioF());
        m_points.fill(Qt::transparent);
        QPainter painter(&m_points);
        painter.setRenderHint(QPainter::Antialiasing);
        paintPoints(painter, dataset(), {frame.range, {{}, frame.area.size()}}, radiusIn(frame));
    }
    return m_points;
}

void PlaneView::paintKey(QPainter& painter, const Frame& frame) const {
    const Encoding& encoding = dataset().encoding;
    struct Entry {
        QString text;
        QColor color;
        bool isRing;
    };
    std::vector<Entry> entries;
    entries.reserve(encoding.classes.size() + 2);
    for (std::size_t label = 0; label < encoding.classes.size(); ++label) {
        entries.push_back({nameOfClass(label), theme().classColor(label), false});
    }
    const bool isCurve = !encoding.classifies() && encoding.inputs.size() == 1;
    if (isCurve) {
        entries.push_back({tr("training"), theme().positive, false});
    } else if (!encoding.classifies()) {
        entries = {{tr("low"), theme().negative, false}, {tr("high"), theme().positive, false}};
    }
    if (!dataset().split.validation.empty()) {
        entries.push_back({tr("validation"), isCurve ? theme().negative : theme().muted, true});
    }

    const int line = fontMetrics().height();
    constexpr int around = 2 * space::loose;
    int length = -space::loose;
    for (Entry& entry : entries) {
        entry.text = fontMetrics().elidedText(
            entry.text, Qt::ElideRight,
            std::max(width() / static_cast<int>(entries.size()) - space::loose, line));
        length += fontMetrics().horizontalAdvance(entry.text) + around;
    }
    double x = std::max(std::min(frame.area.center().x() - length / 2.0, 1.0 * width() - length), 0.0);
    const double top = frame.area.bottom() + 2 * line + space::normal;
    for (const Entry& entry : entries) {
        paintDot(painter, {x + space::tight, top + line / 2.0}, space::tight, entry.color, entry.isRing);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(x + space::loose, top, width(), line), Qt::AlignVCenter, entry.text);
        x += fontMetrics().horizontalAdvance(entry.text) + around;
    }
}

} // namespace epochscope::ui
