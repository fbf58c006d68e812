#include "editor/live_picture.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "editor/neuron_painting.h"
#include "editor/neuron_popup.h"

#include <QApplication>
#include <QMouseEvent>

namespace epochscope::ui {

LivePicture::LivePicture(studio::Studio& studio) : NetworkPicture(studio) {
    setObjectName("picture");
    setFocusPolicy(Qt::TabFocus);
    setAccessibleDescription(tr(
        "The arrow keys go from neuron to neuron. Enter opens its weights, or switches an input feature."));
}

std::vector<QRectF> LivePicture::boxesOf(std::size_t column) const {
    Column laid = layOut(column);
    return laid.features.empty() ? std::move(laid.neurons) : std::move(laid.features);
}

bool LivePicture::exists(const Spot& spot) const {
    return spot.column < columnCount() && spot.index < boxesOf(spot.column).size() &&
           (!spot.input || (spot.input < layOut(spot.column - 1).neurons.size() &&
                            weightOf(spot.column - 1, *spot.input, spot.index)));
}

std::optional<LivePicture::Spot> LivePicture::spotAt(QPointF place) const {
    const std::size_t column = columnAt(place.x());
    if (column >= columnCount()) {
        return std::nullopt;
    }
    const auto boxes = boxesOf(column);
    if (const auto box =
            std::ranges::find_if(boxes, [&](const QRectF& each) { return each.contains(place); });
        box != boxes.end()) {
        return Spot{column, static_cast<std::size_t>(box - boxes.begin())};
    }
    const std::size_t right = column + (place.x() > boxes.front().center().x() ? 1 : 0);
    if (right == 0 || right >= columnCount()) {
        return std::nullopt;
    }
    const auto from = layOut(right - 1).neurons;
    const auto to = layOut(right).neurons;
    std::optional<Spot> nearest;
    double least = 5 * theme().zoom;
    for (std::size_t i = 0; i < from.size() * to.size(); ++i) {
        const double distance =
            distanceFromWeight(outletOf(from[i / to.size()]), inletOf(to[i % to.size()]), place);
        if (distance < least && weightOf(right - 1, i / to.size(), i % to.size())) {
            least = distance;
            nearest = {right, i % to.size(), i / to.size()};
        }
    }
    return nearest;
}

QString LivePicture::nameOf(std::size_t column, std::size_t index) const {
    const Encoding& encoding = studio().dataset()->encoding;
    if (column == 0) {
        return encoding.imageShape.empty()
                   ? QString::fromStdString(encoding.inputName(static_cast<unsigned>(index))).simplified()
                   : tr("a pixel");
    }
    if (column == network().layers.size()) {
        return tr("output %1").arg(outputName(studio().design().data, encoding, network().outputs(), index));
    }
    return (shapeOf(column).isImage() ? tr("channel %1") : tr("neuron %1")).arg(index + 1);
}

bool LivePicture::canUse(const Spot& spot) const {
    if (spot.column == 0) {
        return !offeredTerms().empty() && studio().accessTo("features") == Access::Open;
    }
    return studio().accessTo("weights") == Access::Open && pictures() != nullptr &&
           network().layers[spot.column - 1].has("units");
}

void LivePicture::point(std::optional<Spot> spot) {
    if (std::exchange(m_spot, spot) != spot) {
        update();
    }
    if (spot && canUse(*spot)) {
        setCursor(Qt::PointingHandCursor);
    }
}

void LivePicture::toggle(Term term) {
    DataSource source = studio().design().data;
    source.features = activeTerms();
    if (std::erase(source.features, term) == 0) {
        source.features.push_back(term);
        std::ranges::sort(source.features);
    }
    if (source.features == plainTerms()) {
        source.features.clear();
    } else if (source.features.empty()) {
        return;
    }
    studio().changeData(tr("Switch Feature %1").arg(translated(describe(term).label)), source);
}

void LivePicture::use(const Spot& spot) {
    if (!canUse(spot)) {
        return;
    }
    if (spot.column == 0) {
        toggle(offeredTerms().at(spot.index));
        return;
    }
    const QString name = nameOf(spot.column, spot.index);
    const QString title =
        spot.column == network().layers.size() ? name : tr("layer %1, %2").arg(spot.column).arg(name);
    auto* popup = new NeuronPopup(studio(), {spot.column - 1, static_cast<unsigned>(spot.index)},
                                  title.left(1).toUpper() + title.mid(1),
                                  std::bind_front(&LivePicture::nameOf, this, spot.column - 1),
                                  spot.input.value_or(0), this);
    // To the left, so that it never covers the outcome.
    const QRectF box = boxesOf(spot.column)[spot.index];
    popup->showAt(
        mapToGlobal(QPointF(box.right() - popup->sizeHint().width(), box.bottom() + space::tight).toPoint()));
    point(std::nullopt);
}

void LivePicture::paintEvent(QPaintEvent* event) {
    NetworkPicture::paintEvent(event);
    if (m_spot && exists(*m_spot)) {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        m_spot->input ? paintWeightValue(painter, *m_spot) : paintEnlarged(painter, *m_spot);
    }
}

void LivePicture::paintWeightValue(QPainter& painter, const Spot& spot) const {
    const QPointF from = outletOf(layOut(spot.column - 1).neurons[spot.input.value()]);
    const QPointF to = inletOf(layOut(spot.column).neurons[spot.index]);
    const double weight = weightOf(spot.column - 1, *spot.input, spot.index).value();
    paintWeight(painter, from, to, weight, std::abs(weight));
    QRectF box(0, 0, fontMetrics().horizontalAdvance(valueText(weight)) + space::loose,
               fontMetrics().height() + space::tight);
    box.moveCenter((from + to) / 2 - QPointF(0, box.height()));
    box.moveTop(std::max(box.top(), 1.0));
    painter.setPen(theme().muted);
    painter.setBrush(theme().card);
    painter.drawRoundedRect(box, space::tight, space::tight);
    paintLabel(painter, box, Qt::AlignHCenter, valueText(weight), theme().text);
}

void LivePicture::paintEnlarged(QPainter& painter, const Spot& spot) const {
    if (spot.column == 0 && offeredTerms().empty()) {
        return;
    }
    const QRectF neuron = boxesOf(spot.column)[spot.index];
    painter.setPen(QPen(theme().accent, 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(neuron.adjusted(-2, -2, 2, 2), neuron.width() / 5, neuron.width() / 5);

    const studio::Map feature =
        spot.column == 0 ? termMap(offeredTerms().at(spot.index), *studio().dataset()) : studio::Map();
    const studio::Map* map = spot.column == 0 ? &feature : mapOf(spot.column - 1, spot.index);
    const double line = fontMetrics().height();
    const double side = std::min(10 * line, height() - 2 * line - space::wide);
    QStringList words{spot.column == 0 ? translated(describe(offeredTerms()[spot.index]).label)
                                       : nameOf(spot.column, spot.index)};
    if (canUse(spot)) {
        words << (spot.column == 0 ? tr("Click to switch it") : tr("Click to edit it"));
    }
    QRectF card(0, 0, std::max(side, 8 * line) + space::loose,
                (map != nullptr ? side : 0) + static_cast<double>(words.size()) * line + space::loose);
    const QRect seen = visibleRegion().boundingRect();
    card.moveLeft(neuron.right() + space::normal + card.width() < seen.right()
                      ? neuron.right() + space::normal
                      : neuron.left() - space::normal - card.width());
    card.moveTop(
        std::max(std::min(neuron.center().y() - card.height() / 2, height() - card.height() - 1), 1.0));
    painter.setPen(theme().muted);
    painter.setBrush(theme().card);
    painter.drawRoundedRect(card, space::normal, space::normal);
    card.adjust(space::loose / 2.0, space::loose / 2.0, -space::loose / 2.0, 0);
    if (map != nullptr) {
        const QRectF box = takeTop(card, side + 2);
        paintNeuron(painter, {box.center().x() - side / 2, box.top(), side, side}, map,
                    spot.column == 0 ? QColor() : colorOf(spot.column - 1, spot.index));
    }
    for (const QString& text : words) {
        paintLabel(painter, takeTop(card, line), Qt::AlignHCenter, text,
                   &text == &words.front() ? theme().text : theme().muted);
    }
}

void LivePicture::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    NetworkPicture::mousePressEvent(event);
}

void LivePicture::mouseMoveEvent(QMouseEvent* event) {
    NetworkPicture::mouseMoveEvent(event);
    point(event->buttons() == Qt::NoButton ? spotAt(event->position()) : std::nullopt);
}

void LivePicture::mouseReleaseEvent(QMouseEvent* event) {
    NetworkPicture::mouseReleaseEvent(event);
    if (const auto spot = spotAt(m_pressed);
        spot && (event->position() - m_pressed).manhattanLength() < QApplication::startDragDistance()) {
        use(*spot);
    }
}

void LivePicture::leaveEvent(QEvent*) {
    point(std::nullopt);
}

void LivePicture::focusOutEvent(QFocusEvent*) {
    point(std::nullopt);
}

void LivePicture::keyPressEvent(QKeyEvent* event) {
    const bool hasSpot = m_spot && exists(*m_spot);
    Spot spot = hasSpot ? Spot{m_spot->column, m_spot->index} : Spot{};
    const int key = event->key();
    if (key == Qt::Key_Return && hasSpot) {
        use(spot);
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const auto moved = [&](std::size_t place, int before, int after, std::size_t count) {
            return std::min(place + (hasSpot && key == after ? 1 : 0) - (key == before && place > 0 ? 1 : 0),
                            count - 1);
        };
        spot.column = moved(spot.column, Qt::Key_Left, Qt::Key_Right, columnCount());
        spot.index = moved(spot.index, Qt::Key_Up, Qt::Key_Down, boxesOf(spot.column).size());
        point(spot);
    } else {
        NetworkPicture::keyPressEvent(event);
    }
}

} // namespace epochscope::ui
