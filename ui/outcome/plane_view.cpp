#include "outcome/plane_view.h"

#include "common/theme.h"
#include "common/widgets.h"

namespace epochscope::ui {
namespace {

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

} // namespace

PlaneView::PlaneView(studio::Studio& studio) : OutcomeView(studio), m_range(rangeOf(dataset())) {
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
    const Feature& y = isFlat ? encoding.inputs[1] : encoding.targets[0];
    const Frame frame = frameFor(m_range, y, isFlat, 1);
    const studio::Map& answers = pictures.answers;

    if (!answers.values.empty() && !isCurve) {
        paintRounded(painter, frame.area, space::tight,
                     encoding.classifies() ? classImage(answers) : signedImage(answers, quantityScale));
    }
    painter.drawPixmap(frame.area.topLeft(), pointsLayer(frame));
    if (!answers.values.empty() && isCurve) {
        painter.setClipRect(frame.area);
        painter.setPen(QPen(theme().text, 2.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(curveOf(answers, frame));
        painter.setClipping(false);
    }
    paintAxes(painter, frame, encoding.inputs[0], y);
    paintKey(painter, frame);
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
        paintPoints(painter, dataset(), {frame.range, {{}, frame.area.size()}},
                    std::clamp(frame.area.height() / 100, 2.6, 5.0));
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
    entries.push_back({tr("validation"), isCurve ? theme().negative : theme().muted, true});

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
