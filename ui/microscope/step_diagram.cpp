#include "microscope/step_diagram.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"

#include <QMouseEvent>

#include <ranges>

namespace epochscope::ui {

using studio::Figure;

namespace {

/// Short enough for a neuron's box: 0.00072 becomes 7e-4.
QString shortText(double value, int digits) {
    return value == 0 || std::abs(value) >= 1e-3
               ? valueText(value, digits)
               : QLocale().toString(value, 'e', digits - 2).replace("e-0", "e-").replace('-', "−");
}

QPen linkPen(double weight, bool isUsed, bool isOneOfFew) {
    const auto [alpha, width] =
        isUsed ? std::pair(0.95, 2.8) : (isOneOfFew ? std::pair(0.6, 1.6) : std::pair(0.3, 1.0));
    return {withAlpha(weight < 0 ? theme().negative : theme().positive, alpha), width * theme().zoom};
}

} // namespace

StepDiagram::StepDiagram(std::function<void(std::size_t)> clicked) : m_clicked(std::move(clicked)) {
    setFont(smallFont());
    setMinimumSize(fontMetrics().height() * 14, fontMetrics().height() * 8);
    explain(
        this, tr("Diagram of the step"),
        tr("Each box holds a neuron's activation, and below it its delta once the way back has reached it. "
           "The strong lines are the weights in the chosen number's formula."));
}

void StepDiagram::display(std::shared_ptr<const studio::Microscope> scope, std::size_t stage,
                          studio::Cell chosen) {
    m_scope = std::move(scope);
    m_stage = stage;
    m_chosen = chosen;
    fitFont();
    update();
}

void StepDiagram::resizeEvent(QResizeEvent*) {
    fitFont();
}

void StepDiagram::fitFont() {
    if (!m_scope) {
        return;
    }
    const auto& tensors = m_scope->trace().tensors;
    const auto tallest = std::ranges::max(
        tensors | std::views::transform([](const TensorReading& tensor) { return tensor.values.size(); }));
    QFont fitted = smallFont();
    const double line = QFontMetrics(fitted).height();
    const double room = std::min(width() / (8.5 * line * static_cast<double>(tensors.size())),
                                 height() / (line * (3.6 * static_cast<double>(tallest) + 2)));
    fitted.setPointSizeF(fitted.pointSizeF() * std::clamp(room, 1.0, 1.8));
    setFont(fitted);
}

std::size_t StepDiagram::activeTensor() const {
    return m_chosen.figure == Figure::Input ? 0 : m_chosen.node + 1;
}

std::pair<std::size_t, std::optional<std::size_t>> StepDiagram::focus() const {
    const Node& node = m_scope->trace().nodes[m_chosen.node];
    if (m_chosen.figure < Figure::Weight) {
        return {m_chosen.index, std::nullopt};
    }
    return {m_chosen.index / studio::learntRows(node), m_chosen.index % studio::learntRows(node)};
}

bool StepDiagram::hasPassed(Figure figure, std::size_t tensor) const {
    return std::ranges::any_of(std::span(m_scope->stages()).first(m_stage + 1), [&](const auto& stage) {
        return stage.node + 1 == tensor && std::ranges::count(stage.figures, figure) > 0;
    });
}

std::vector<StepDiagram::Strip> StepDiagram::layOut() const {
    const auto& tensors = m_scope->trace().tensors;
    const double line = fontMetrics().height();
    std::vector<Strip> strips;
    for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor) {
        if (m_scope->sourceOf(tensor) == tensor) {
            strips.push_back({tensor, 0, tensors[tensor].values.size(), {}});
        }
    }
    // A deep network shows the stretch around the active layer.
    const auto fitting = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(width() / (6.4 * line)), 2,
                                                    std::ssize(strips));
    const auto active = std::ranges::find(strips, activeTensor(), &Strip::tensor) - strips.begin();
    const auto start = std::clamp<std::ptrdiff_t>(active - fitting / 2, 0, std::ssize(strips) - fitting);
    strips = {strips.begin() + start, strips.begin() + start + fitting};

    const QSizeF box(4.9 * line, 2.2 * line);
    const QRectF room = QRectF(rect()).adjusted(1, line + space::tight, -1, -line);
    const auto [own, before] = focus();
    for (std::size_t i = 0; i < strips.size(); ++i) {
        Strip& strip = strips[i];
        const std::size_t shown = std::clamp<std::size_t>(
            static_cast<std::size_t>(room.height() / (box.height() + 3)), 1, strip.count);
        const bool feeds = i + 1 < strips.size() && strips[i + 1].tensor == activeTensor();
        const std::size_t wanted = strip.tensor == activeTensor() ? own : (feeds ? before.value_or(0) : 0);
        strip.first = wanted < strip.count ? std::min(wanted / shown * shown, strip.count - shown) : 0;
        const double pitch = std::min(room.height() / static_cast<double>(shown), 3.6 * box.height());
        const double x = room.left() + (room.width() - box.width()) * static_cast<double>(i) /
                                           static_cast<double>(strips.size() - 1);
        for (std::size_t k = 0; k < shown; ++k) {
            strip.boxes.emplace_back(
                QPointF(x, room.center().y() +
                               (static_cast<double>(k) + 0.5 - static_cast<double>(shown) / 2) * pitch -
                               box.height() / 2),
                box);
        }
    }
    return strips;
}

void StepDiagram::paintEvent(QPaintEvent*) {
    if (!m_scope) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto strips = layOut();
    for (std::size_t i = 0; i < strips.size(); ++i) {
        if (i + 1 < strips.size()) {
            paintLinks(painter, strips[i], strips[i + 1]);
        }
        paintStrip(painter, strips[i]);
        paintBiases(painter, strips[i]);
    }
}

void StepDiagram::paintLinks(QPainter& painter, const Strip& from, const Strip& to) const {
    const StepTrace& trace = m_scope->trace();
    const Node& node = trace.nodes[to.tensor - 1];
    if (!node.seesAll() || m_scope->sourceOf(node.input) != from.tensor) {
        painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
        painter.drawLine(
            QLineF(from.boxes.front().right(), height() / 2.0, to.boxes.front().left(), height() / 2.0));
        return;
    }
    const auto [own, before] = focus();
    const bool looksAhead = m_chosen.figure == Figure::Delta;
    const bool looksBehind = m_chosen.figure == Figure::Sum || m_chosen.figure >= Figure::Weight;
    const bool showsAll = from.boxes.size() * to.boxes.size() <= 6;
    const double labelPlace = looksAhead && !showsAll ? 0.62 : 0.34;
    std::vector<std::tuple<QPointF, double, bool>> labels;
    for (std::size_t i = 0; i < from.boxes.size(); ++i) {
        for (std::size_t j = 0; j < to.boxes.size(); ++j) {
            const bool isUsed = (looksAhead && from.tensor == activeTensor() && from.first + i == own) ||
                                (looksBehind && to.tensor == activeTensor() && to.first + j == own &&
                                 before.value_or(from.first + i) == from.first + i);
            const double weight = trace.before.weights[node.weightAt(from.first + i, to.first + j)];
            const QLineF link({from.boxes[i].right(), from.boxes[i].center().y()},
                              {to.boxes[j].left(), to.boxes[j].center().y()});
            painter.setPen(linkPen(weight, isUsed, showsAll));
            painter.drawLine(link);
            if ((isUsed || showsAll) && link.dx() > 3.4 * fontMetrics().height()) {
                labels.emplace_back(link.pointAt(labelPlace), weight, isUsed);
            }
        }
    }
    for (const auto& [centre, weight, isUsed] : labels) {
        QRectF box(0, 0, fontMetrics().horizontalAdvance(valueText(weight)) + space::tight,
                   fontMetrics().height());
        box.moveCenter(centre);
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(theme().card, 0.9));
        painter.drawRoundedRect(box, 3, 3);
        paintLabel(painter, box, Qt::AlignHCenter, valueText(weight), isUsed ? theme().text : theme().muted);
    }
}

void StepDiagram::paintStrip(QPainter& painter, const Strip& strip) const {
    const StepTrace& trace = m_scope->trace();
    const TensorReading& reading = trace.tensors[strip.tensor];
    const double line = fontMetrics().height();
    const bool isActive = strip.tensor == activeTensor();
    const QString title = strip.tensor == 0
                              ? tr("Input")
                              : (strip.tensor == trace.nodes.size()
                                     ? tr("Output")
                                     : tr("Layer %1").arg(trace.nodes[strip.tensor - 1].layer + 1));
    const QRectF top(strip.boxes.front().left(), strip.boxes.front().top() - line - 2,
                     strip.boxes.front().width(), line);
    paintLabel(painter, top, Qt::AlignHCenter, title, isActive ? theme().accent : theme().muted);
    if (strip.boxes.size() < strip.count) {
        paintLabel(painter, top.translated(0, strip.boxes.back().bottom() - top.top()), Qt::AlignHCenter,
                   tr("of %1").arg(countText(strip.count)), theme().muted);
    }
    const bool hasValue = strip.tensor == 0 || hasPassed(Figure::Sum, strip.tensor);
    const bool hasDelta = hasPassed(Figure::Delta, strip.tensor);
    for (std::size_t k = 0; k < strip.boxes.size(); ++k) {
        const std::size_t index = strip.first + k;
        const bool isChosen = isActive && index == focus().first && m_chosen.figure != Figure::Loss;
        QRectF box = strip.boxes[k];
        painter.setPen(QPen(isActive ? theme().accent : withAlpha(theme().muted, 0.6), isChosen ? 2.2 : 1));
        painter.setBrush(hasValue ? mix(theme().field,
                                        reading.values[index] < 0 ? theme().negative : theme().positive,
                                        0.25 * std::min(std::abs(reading.values[index]), 1.0F))
                                  : theme().card);
        painter.drawRoundedRect(box, space::normal, space::normal);
        if (hasValue) {
            paintLabel(painter, hasDelta ? takeTop(box, box.height() / 2).translated(0, 1) : box,
                       Qt::AlignHCenter, shortText(reading.values[index], 3), theme().text);
        }
        if (hasDelta) {
            paintLabel(painter, box.translated(0, -1), Qt::AlignHCenter,
                       "δ " + shortText(reading.deltas[index], 2), theme().accent);
        }
    }
}

void StepDiagram::paintBiases(QPainter& painter, const Strip& strip) const {
    const StepTrace& trace = m_scope->trace();
    const double line = fontMetrics().height();
    const bool hasRoom = strip.boxes.size() == strip.count &&
                         (strip.count == 1 || strip.boxes[1].top() - strip.boxes[0].bottom() > line);
    if (strip.tensor == 0 || !hasRoom) {
        return;
    }
    const Node& node = trace.nodes[strip.tensor - 1];
    for (std::size_t unit = 0; node.kind == NodeKind::Dense && node.hasBias && unit < strip.count; ++unit) {
        const QRectF& box = strip.boxes[unit];
        const QString value = shortText(trace.before.weights[node.weightAt(node.fanIn(), unit)], 2);
        const QString whole = tr("bias %1").arg(value);
        paintLabel(painter, {box.left(), box.bottom(), box.width(), line}, Qt::AlignHCenter,
                   painter.fontMetrics().horizontalAdvance(whole) < box.width() ? whole
                                                                                : tr("b %1").arg(value),
                   theme().muted);
    }
}

void StepDiagram::mousePressEvent(QMouseEvent* event) {
    for (const Strip& strip : m_scope ? layOut() : std::vector<Strip>()) {
        for (std::size_t k = 0; strip.tensor == activeTensor() && k < strip.boxes.size(); ++k) {
            if (strip.boxes[k].contains(event->position())) {
                m_clicked((strip.first + k) *
                          (focus().second ? studio::learntRows(m_scope->trace().nodes[m_chosen.node]) : 1));
            }
        }
    }
}

} // namespace epochscope::ui
