#include "editor/network_picture.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/widgets.h"
#include "editor/columns.h"
#include "editor/neuron_painting.h"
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
    m_problem->setText(QString::fromStdString(outline.problem));
    m_problem->setVisible(!outline.problem.empty());
    placeProblem();
    update();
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
    const bool byPixel = column == 0 && m_network.layers.front().kind == LayerKind::Dense;
    Column laid{byPixel ? shape.count() : shape.channels, {}};
    const double columnWidth = areaOf(column).width();
    // A channel's picture needs more room than a neuron.
    const double leastPitch = column > 0 && shape.isImage() ? 2 * smallestPitch : smallestPitch;
    const double line = fontMetrics().height() + space::tight;
    const double room = std::max(height() - space::normal, 1);
    const auto fitting = [&](double length) {
        return std::clamp(static_cast<unsigned>(length / leastPitch), 1U, studio::picturedUnits);
    };
    const bool isWhole = laid.count <= fitting(room);
    const unsigned shown = isWhole ? laid.count : std::min(fitting((room - line) * 0.8), laid.count);
    const double pitch = std::min((isWhole ? room : room - line) / shown, largestPitch);
    const double top = (height() - pitch * shown - (isWhole ? 0 : line)) / 2;
    double x = areaOf(column).center().x();
    double side = std::min(pitch * 0.86, 44.0);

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
    return laid;
}

void NetworkPicture::paintEvent(QPaintEvent* event) {
    if (m_network.layers.empty()) {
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
    const auto weightOf = [&](std::size_t i, std::size_t j) {
        return picture != nullptr && i * picture->units + j < picture->weights.size() && j < picture->units
                   ? picture->weights[i * picture->units + j]
                   : 0.0F;
    };
    // Weights visibly grow from their first size, until the largest sets the scale.
    double scale = 6 / std::sqrt(picture != nullptr ? picture->fanIn : 1);
    for (const float weight : picture != nullptr ? std::span(picture->weights) : std::span<const float>()) {
        scale = std::max<double>(scale, std::abs(weight));
    }
    for (std::size_t i = 0; i < from.neurons.size(); ++i) {
        for (std::size_t j = 0; j < to.neurons.size(); ++j) {
            paintWeight(painter, {from.neurons[i].right(), from.neurons[i].center().y()},
                        {to.neurons[j].left(), to.neurons[j].center().y()}, weightOf(i, j), scale);
        }
    }
}

void NetworkPicture::paintPassage(QPainter& painter, const Column& from, const Column& to) {
    painter.setPen(QPen(withAlpha(theme().muted, 0.55), 1));
    for (std::size_t i = 0; i < std::min(from.neurons.size(), to.neurons.size()); ++i) {
        painter.drawLine(QPointF(from.neurons[i].right(), from.neurons[i].center().y()),
                         QPointF(to.neurons[i].left(), to.neurons[i].center().y()));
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
    for (unsigned i = 0; i < column.neurons.size(); ++i) {
        const studio::Map ramp = inputMap(i, column.count);
        paintNeuron(painter, column.neurons[i], studio::InputPlane::suits(encoding) ? &ramp : nullptr);
    }
    if (encoding.imageShape.empty()) {
        paintNames(painter, column, true, [&](std::size_t i) {
            return QString::fromStdString(encoding.inputName(static_cast<unsigned>(i)));
        });
    }
}

void NetworkPicture::paintLayer(QPainter& painter, std::size_t layer, const Column& column) const {
    const Encoding& encoding = m_studio.dataset()->encoding;
    const bool isOutput = layer + 1 == m_network.layers.size();
    const auto maps = m_pictures && layer < m_pictures->layers.size()
                          ? std::span(m_pictures->layers[layer].maps)
                          : std::span<const studio::Map>();
    for (std::size_t i = 0; i < column.neurons.size(); ++i) {
        const std::size_t label = column.count == 1 ? 1 : i;
        const bool isProbability = isOutput && encoding.classifies() && studio::InputPlane::suits(encoding);
        paintNeuron(painter, column.neurons[i], i < maps.size() ? &maps[i] : nullptr,
                    isProbability ? theme().classColor(label) : QColor());
    }
    if (isOutput) {
        paintNames(painter, column, false, [&](std::size_t i) {
            return encoding.classifies()
                       ? className(m_studio.design().data, encoding, column.count == 1 ? 1 : i)
                       : QString::fromStdString(encoding.targets[i].name);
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
    if (!m_dragged) {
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

void NetworkPicture::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (event->button() == Qt::LeftButton && cursor().shape() == Qt::OpenHandCursor) {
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
    const bool canMove =
        m_network.layers.size() > 2 && columnAt(m_dragX) > 0 && columnAt(m_dragX) < m_network.layers.size();
    setCursor(canMove ? Qt::OpenHandCursor : Qt::ArrowCursor);
}

void NetworkPicture::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto from = std::exchange(m_dragged, std::nullopt)) {
        emit layerDragged(*from, hiddenLayerAt(event->position().x()));
        mouseMoveEvent(event);
        update();
    }
}

} // namespace epochscope::ui
