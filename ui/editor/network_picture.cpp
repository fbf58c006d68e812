#include "editor/network_picture.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/widgets.h"
#include "editor/columns.h"
#include "editor/neuron_painting.h"
#include "samples/terms.h"
#include "workflow/defaults.h"

#include <QMouseEvent>
#include <QPainterPath>

#include <cmath>

namespace epochscope::ui {
namespace {

constexpr double smallestPitch = 19;
constexpr double largestPitch = 56;

QRectF squareAt(QPointF centre, double side) {
    return {std::round(centre.x() - side / 2) + 0.5, std::round(centre.y() - side / 2) + 0.5,
            std::round(side), std::round(side)};
}

} // namespace

NetworkPicture::NetworkPicture(studio::Studio& studio)
    : m_studio(studio), m_problem(plainLabel({}, "error")) {
    m_problem->setParent(this);
    m_problem->setObjectName("layerProblem");
    m_problem->setWordWrap(true);
    setAccessibleName(tr("Picture of the network"));
    setMouseTracking(true);
    setMinimumHeight(static_cast<int>(4 * smallestPitch));
    setFont(smallFont());
    connect(&studio, &studio::Studio::designChanged, this, &NetworkPicture::followDesign);
    connect(&studio, &studio::Studio::datasetChanged, this, &NetworkPicture::followDesign);
    connect(&studio, &studio::Studio::runChanged, this, &NetworkPicture::followRun);
}

void NetworkPicture::followDesign() {
    m_network = networkOf(m_studio.design(), m_studio.dataset()->encoding);
    const studio::Outline outline(m_network);
    m_shapes = outline.shapes;
    m_edges = {0, wideColumn};
    for (const Layer& layer : m_network.layers) {
        m_edges.push_back(m_edges.back() + columnShare(layer));
    }
    m_termMaps.clear();
    for (const Term term : offeredTerms().empty() ? activeTerms() : offeredTerms()) {
        m_termMaps[term] = termMap(term, *m_studio.dataset());
    }
    m_problem->setText(QString::fromStdString(outline.problem));
    m_problem->setVisible(!outline.problem.empty());
    placeProblem();
    update();
}

std::vector<Term> NetworkPicture::plainTerms() const {
    const Encoding& encoding = m_studio.dataset()->encoding;
    std::vector terms{Term::X, Term::Y};
    terms.resize(studio::InputPlane::suits(encoding) ? encoding.inputs.size() : 0);
    return terms;
}

std::vector<Term> NetworkPicture::activeTerms() const {
    const auto& terms = m_studio.dataset()->encoding.terms;
    return terms.empty() || plainTerms().empty() ? plainTerms() : terms;
}

std::vector<Term> NetworkPicture::offeredTerms() const {
    std::vector<Term> terms;
    for (std::size_t i = 0; i < choicesOf(Term{}).size() && m_studio.accessTo("features") != Access::Hidden;
         ++i) {
        if (canMake({static_cast<Term>(i)}, plainTerms().size())) {
            terms.push_back(static_cast<Term>(i));
        }
    }
    return terms;
}

std::optional<double> NetworkPicture::weightOf(std::size_t layer, std::size_t input, std::size_t unit) const {
    const studio::LayerPicture* picture =
        m_pictures && layer < m_pictures->layers.size() ? &m_pictures->layers[layer] : nullptr;
    return picture != nullptr && input * picture->units + unit < picture->weights.size() &&
                   unit < picture->units
               ? std::optional<double>(picture->weights[input * picture->units + unit])
               : std::nullopt;
}

const studio::Map* NetworkPicture::mapOf(std::size_t layer, std::size_t unit) const {
    return m_pictures && layer < m_pictures->layers.size() && unit < m_pictures->layers[layer].maps.size()
               ? &m_pictures->layers[layer].maps[unit]
               : nullptr;
}

QColor NetworkPicture::colorOf(std::size_t layer, std::size_t unit) const {
    const bool isProbability =
        layer + 1 == m_network.layers.size() && m_network.classifies && !plainTerms().empty();
    return isProbability ? theme().classColor(m_network.outputs() == 1 ? 1 : unit) : QColor();
}

void NetworkPicture::placeProblem() {
    if (!m_problem->text().isEmpty()) {
        const auto left = static_cast<int>(areaOf(m_shapes.size()).left()) + space::tight;
        const int wide = std::min(fontMetrics().height() * 18, width() - left);
        m_problem->setGeometry(left, space::normal, wide, m_problem->heightForWidth(wide));
    }
}

void NetworkPicture::resizeEvent(QResizeEvent*) {
    placeProblem();
}

void NetworkPicture::followRun() {
    if (std::exchange(m_pictures, m_studio.snapshot().pictures) != m_pictures) {
        update();
    }
}

QRectF NetworkPicture::areaOf(std::size_t column) const {
    const double unit = width() / static_cast<double>(m_edges.back());
    return {m_edges[column] * unit, 0, (m_edges[column + 1] - m_edges[column]) * unit,
            static_cast<double>(height())};
}

std::size_t NetworkPicture::columnAt(double x) const {
    const auto after = std::upper_bound(m_edges.begin() + 1, m_edges.end() - 1, x * m_edges.back() / width());
    return static_cast<std::size_t>(after - m_edges.begin()) - 1;
}

NetworkPicture::Column NetworkPicture::layOut(std::size_t column) const {
    const Shape shape = m_shapes[column];
    const bool byPixel = column == 0 && (m_network.layers.front().kind == LayerKind::Dense ||
                                         m_network.layers.front().kind == LayerKind::Radial);
    const auto offered = column == 0 ? offeredTerms() : std::vector<Term>();
    Column laid{byPixel ? shape.count() : shape.channels, {}};
    const double columnWidth = areaOf(column).width();
    // A channel's picture needs more room than a neuron.
    const double leastPitch = column > 0 && shape.isImage() ? 2 * smallestPitch : smallestPitch;
    const double line = fontMetrics().height() + space::tight;
    const double room = std::max(height() - space::normal, 1);
    const auto fitting = [&](double length) {
        return std::clamp(static_cast<unsigned>(length / leastPitch), 1U, studio::picturedUnits);
    };
    const bool isWhole = laid.count <= fitting(room) || !offered.empty();
    const unsigned shown = isWhole ? std::max(laid.count, static_cast<unsigned>(offered.size()))
                                   : std::min(fitting((room - line) * 0.8), laid.count);
    const double pitch = std::min((isWhole ? room : room - line) / shown, largestPitch * theme().zoom);
    const double top = (height() - pitch * shown - (isWhole ? 0 : line)) / 2;
    double x = areaOf(column).center().x();
    double side = std::min(pitch * 0.86, 44 * theme().zoom);

    if (column == 0 && shape.isImage()) {
        // One picture stands for all pixels, and the lines leave from its edge.
        side = std::min({columnWidth * 0.7, room * 0.6, 112.0});
        for (unsigned i = 0; i < shown; ++i) {
            laid.neurons.emplace_back(x - side / 2, (height() - side) / 2 + side * i / shown, side,
                                      side / shown);
        }
        return laid;
    }
    if (column == 0 || column == m_network.layers.size()) {
        // Names go on the outer side.
        x += (column == 0 ? 1 : -1) * std::clamp(96 - (columnWidth - side) / 2, 0.0,
                                                 std::max((columnWidth - side) / 2 - space::loose, 0.0));
    }
    for (unsigned i = 0; i < shown; ++i) {
        laid.neurons.push_back(squareAt({x, top + (i + 0.5) * pitch}, side));
    }
    if (!offered.empty()) {
        laid.features = std::exchange(laid.neurons, {});
        for (const Term term : activeTerms()) {
            laid.neurons.push_back(laid.features[std::ranges::find(offered, term) - offered.begin()]);
        }
    }
    return laid;
}

void NetworkPicture::paintEvent(QPaintEvent* event) {
    if (m_network.layers.empty() || !m_studio.dataset()) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::size_t first = std::max<std::size_t>(columnAt(event->rect().left()), 1) - 1;
    const std::size_t last = std::min(columnAt(event->rect().right()) + 1, m_shapes.size() - 1);
    for (std::size_t column = first; column <= last; ++column) {
        const Column laid = layOut(column);
        if (column < last) {
            paintWeights(painter, column, laid, layOut(column + 1));
        }
        if (column == 0) {
            paintInputs(painter, laid);
        } else {
            paintLayer(painter, column - 1, laid);
        }
        if (laid.count > laid.neurons.size() && (column > 0 || !m_shapes[0].isImage())) {
            const QRectF below = laid.neurons.back();
            painter.setPen(theme().muted);
            painter.drawText(
                QRectF(below.center().x() - 60, below.bottom() + space::tight, 120, fontMetrics().height()),
                Qt::AlignCenter, tr("+ %1 more").arg(countText(laid.count - laid.neurons.size())));
        }
    }
    paintDrag(painter);
}

void NetworkPicture::paintWeights(QPainter& painter, std::size_t layer, const Column& from,
                                  const Column& to) const {
    if (!m_network.layers[layer].has("units")) {
        paintPassage(painter, from, to);
        return;
    }
    if (m_network.layers[layer].kind == LayerKind::Residual) {
        paintShortcut(painter, from, to);
    }
    const studio::LayerPicture* picture =
        m_pictures && layer < m_pictures->layers.size() ? &m_pictures->layers[layer] : nullptr;
    // Weights visibly grow from their first size, until the largest sets the scale.
    double scale = std::min(6 / std::sqrt(picture != nullptr ? picture->fanIn : 1), 2.0);
    for (const float weight : picture != nullptr ? std::span(picture->weights) : std::span<const float>()) {
        scale = std::max<double>(scale, std::abs(weight));
    }
    for (std::size_t i = 0; i < from.neurons.size(); ++i) {
        for (std::size_t j = 0; j < to.neurons.size(); ++j) {
            paintWeight(painter, outletOf(from.neurons[i]), inletOf(to.neurons[j]),
                        weightOf(layer, i, j).value_or(0), scale);
        }
    }
}

void NetworkPicture::paintPassage(QPainter& painter, const Column& from, const Column& to) {
    painter.setPen(QPen(withAlpha(theme().muted, 0.55), 1));
    for (std::size_t i = 0; i < std::min(from.neurons.size(), to.neurons.size()); ++i) {
        painter.drawLine(outletOf(from.neurons[i]), inletOf(to.neurons[i]));
    }
}

void NetworkPicture::paintShortcut(QPainter& painter, const Column& from, const Column& to) {
    const QPointF start = from.neurons.front().topRight();
    const QPointF end = to.neurons.front().topLeft();
    const double top = std::max(std::min(start.y(), end.y()) - space::loose, -double{space::tight});
    QPainterPath arc(start);
    arc.cubicTo({start.x() + space::normal, top}, {end.x() - space::normal, top}, end);
    painter.strokePath(arc, QPen(theme().accent, 1.5, Qt::DashLine));
}

void NetworkPicture::paintInputs(QPainter& painter, const Column& column) const {
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    if (m_shapes[0].isImage()) {
        const QRectF box = column.neurons.front().united(column.neurons.back());
        const QImage image =
            sampleImage(*dataset.samples, encoding.imageShape, dataset.split.training.front());
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(box, space::normal, space::normal);
        if (!image.isNull()) {
            paintRounded(painter, box.adjusted(space::tight, space::tight, -space::tight, -space::tight), 0,
                         image);
        }
        return;
    }
    if (!m_termMaps.empty()) {
        paintFeatures(painter, column);
        return;
    }
    for (const QRectF& neuron : column.neurons) {
        paintNeuron(painter, neuron, nullptr);
    }
    if (encoding.imageShape.empty()) {
        paintNames(painter, column, true, [&](std::size_t i) {
            return QString::fromStdString(encoding.inputName(static_cast<unsigned>(i)));
        });
    }
}

void NetworkPicture::paintFeatures(QPainter& painter, const Column& column) const {
    const auto active = activeTerms();
    const auto terms = column.features.empty() ? active : offeredTerms();
    const auto& boxes = column.features.empty() ? column.neurons : column.features;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        painter.setOpacity(std::ranges::count(active, terms[i]) > 0 ? 1 : 0.3);
        paintNeuron(painter, boxes[i], &m_termMaps.at(terms[i]));
        painter.setOpacity(std::max(painter.opacity(), 0.55));
        paintNames(painter, {1, {boxes[i]}}, true, [&](std::size_t) {
            return QString::fromStdString(termName(terms[i], m_studio.dataset()->encoding.inputs));
        });
    }
    painter.setOpacity(1);
}

void NetworkPicture::paintLayer(QPainter& painter, std::size_t layer, const Column& column) const {
    const studio::Snapshot& snapshot = m_studio.snapshot();
    for (std::size_t i = 0; i < column.neurons.size(); ++i) {
        const QRectF& box = column.neurons[i];
        paintNeuron(painter, box, mapOf(layer, i), colorOf(layer, i));
        if (snapshot.neuronsOff.contains({layer, static_cast<unsigned>(i)})) {
            icon("close", &Theme::danger).paint(&painter, box.toRect());
        }
    }
    if (snapshot.frozenLayers.contains(layer)) {
        painter.setPen(QPen(theme().positive, 1.5, Qt::DashLine));
        painter.setBrush(withAlpha(theme().positive, 0.12));
        painter.drawRoundedRect(column.neurons.front().united(column.neurons.back()).adjusted(-5, -3, 5, 3),
                                space::normal, space::normal);
    }
    if (layer + 1 == m_network.layers.size()) {
        paintNames(painter, column, false, [&](std::size_t i) {
            return outputName(m_studio.design().data, m_studio.dataset()->encoding, column.count, i);
        });
    }
}

void NetworkPicture::paintNames(QPainter& painter, const Column& column, bool onLeft,
                                const std::function<QString(std::size_t)>& nameOf) const {
    painter.setPen(theme().text);
    for (std::size_t i = 0; i < column.neurons.size(); ++i) {
        QRectF box = column.neurons[i];
        const double edge = onLeft ? box.left() - space::normal : box.right() + space::normal;
        box.setLeft(onLeft ? 0 : edge);
        box.setRight(onLeft ? edge : width());
        painter.drawText(
            box, static_cast<int>(Qt::AlignVCenter | (onLeft ? Qt::AlignRight : Qt::AlignLeft)),
            fontMetrics().elidedText(nameOf(i).simplified(), Qt::ElideRight, static_cast<int>(box.width())));
    }
}

void NetworkPicture::paintDrag(QPainter& painter) const {
    if (!m_dragged || std::abs(m_dragX - m_dragStart) < space::normal) {
        return;
    }
    const auto band = [&](double centre) { return QRectF(centre - 32, 1, 64, height() - 2); };
    painter.setPen(QPen(theme().accent, 1, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(band(areaOf(hiddenLayerAt(m_dragX) + 1).center().x()), space::normal,
                            space::normal);
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme().accent, 0.2));
    painter.drawRoundedRect(band(m_dragX), space::normal, space::normal);
}

int NetworkPicture::hiddenLayerAt(double x) const {
    return std::max(
        std::min(static_cast<int>(columnAt(x)) - 1, static_cast<int>(m_network.layers.size()) - 2), 0);
}

bool NetworkPicture::canDragAt(double x) const {
    return m_network.layers.size() > 2 && columnAt(x) > 0 && columnAt(x) < m_network.layers.size() &&
           m_studio.accessTo("layers") == Access::Open;
}

void NetworkPicture::mousePressEvent(QMouseEvent* event) {
    m_dragStart = m_dragX = event->position().x();
    if (event->button() == Qt::LeftButton && canDragAt(m_dragX)) {
        m_dragged = hiddenLayerAt(m_dragX);
        setCursor(Qt::ClosedHandCursor);
    }
}

void NetworkPicture::mouseMoveEvent(QMouseEvent* event) {
    m_dragX = event->position().x();
    if (m_dragged) {
        update();
        return;
    }
    setCursor(canDragAt(m_dragX) ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

void NetworkPicture::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto from = std::exchange(m_dragged, std::nullopt)) {
        emit layerDragged(*from, hiddenLayerAt(event->position().x()));
        mouseMoveEvent(event);
        update();
    }
}

} // namespace epochscope::ui
