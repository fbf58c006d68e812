#include "common/data_painting.h"
#include "common/theme.h"
#include "hopfield/hopfield_page.h"

namespace epochscope::ui {

QImage patternImage(const Pattern& pattern, unsigned side) {
    QImage image(static_cast<int>(side), static_cast<int>(side), QImage::Format_RGB32);
    std::ranges::transform(pattern, reinterpret_cast<QRgb*>(image.bits()), [](std::int8_t pixel) {
        return (pixel > 0 ? theme().accent : theme().field).rgb();
    });
    return image;
}

QRectF HopfieldPage::boardArea() const {
    return tilesIn(QRectF(m_board->rect()).adjusted(2, 2, -2, -2), 1, {1, 1}).front();
}

std::vector<QRectF> HopfieldPage::shelfAreas() const {
    constexpr std::size_t fewest = 10;
    auto boxes = tilesIn(m_shelf->rect(), std::max(network().patterns.size(), fewest), {1, 1});
    boxes.resize(network().patterns.size());
    return boxes;
}

void HopfieldPage::paintBoard(QPainter& painter) const {
    const Pattern pattern = state();
    const QRectF area = boardArea();
    const double pitch = area.width() / network().side;
    for (std::size_t pixel = 0; pixel < pattern.size(); ++pixel) {
        const std::size_t row = pixel / network().side;
        const QRectF box(area.topLeft() +
                             QPointF(static_cast<double>(pixel % network().side), static_cast<double>(row)) *
                                 pitch,
                         QSizeF(pitch, pitch));
        const bool hasFlipped = pattern[pixel] != network().cue[pixel];
        const bool isCursor =
            pixel == m_cursor && m_board->hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
        painter.setPen(isCursor || hasFlipped
                           ? QPen(isCursor ? theme().text : theme().negative, 2 * theme().zoom)
                           : QPen(Qt::NoPen));
        painter.setBrush(pattern[pixel] > 0 ? theme().accent : theme().field);
        painter.drawRoundedRect(box.adjusted(1.5, 1.5, -1.5, -1.5), pitch / 7, pitch / 7);
    }
}

void HopfieldPage::paintShelf(QPainter& painter, const QRectF& area) const {
    const auto boxes = shelfAreas();
    if (boxes.empty()) {
        paintRemark(painter, area, tr("Nothing is stored yet."));
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        paintCells(painter, boxes[i].adjusted(3, 3, -3, -3),
                   patternImage(network().patterns[i], network().side));
        const bool isLost = answer() != nullptr && !answer()->isKept[i];
        if (isLost || network().patterns[i] == network().cue) {
            painter.setPen(QPen(isLost ? theme().danger : theme().text, 2));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(boxes[i].adjusted(1, 1, -1, -1), 3, 3);
        }
    }
}

void HopfieldPage::paintEnergy(QPainter& painter, const QRectF& area) const {
    if (answer() == nullptr) {
        return;
    }
    const auto& energies = answer()->energies;
    const double margin = std::max((energies.front() - energies.back()) / 10, 1.0);
    const double flips = std::max(static_cast<double>(answer()->flips.size()), 5.0);
    const Feature energy{tr("energy").toStdString()};
    const Frame frame = frameIn(
        painter, area,
        {QPointF(-flips / 25, energies.back() - margin), QPointF(flips * 1.04, energies.front() + margin)},
        energy, false, 0);
    paintAxes(painter, area, frame, {tr("flips").toStdString()}, energy);
    QPolygonF line;
    for (std::size_t i = 0; i <= m_played.value_or(0); ++i) {
        line << frame.at(static_cast<double>(i), energies[i]);
    }
    painter.setPen(QPen(theme().positive, 2 * theme().zoom));
    painter.drawPolyline(line);
    paintDot(painter, line.back(), 5 * theme().zoom, theme().positive, false);
}

} // namespace epochscope::ui
