#include "studio/microscope.h"

#include <QLocale>

namespace epochscope::studio {

Microscope::Microscope(std::shared_ptr<const StepTrace> trace, std::function<QString(std::size_t)> inputName,
                       std::function<QString(std::size_t)> outputName)
    : m_trace(std::move(trace)), m_inputName(std::move(inputName)), m_outputName(std::move(outputName)) {
    using enum Figure;
    const auto& nodes = m_trace->nodes;
    const std::size_t last = nodes.size() - 1;
    const auto nameOf = [&](std::size_t node) {
        const bool hasParts = std::ranges::count(nodes, nodes[node].layer, &Node::layer) > 1;
        const auto part =
            node - static_cast<std::size_t>(std::ranges::find(nodes, nodes[node].layer, &Node::layer) -
                                            nodes.begin());
        return node == last ? tr("the output layer")
                            : (hasParts ? tr("layer %1, part %2").arg(nodes[node].layer + 1).arg(part + 1)
                                        : tr("layer %1").arg(nodes[node].layer + 1));
    };
    addStage(0, {Input}, tr("The sample"),
             tr("These numbers go in. Step on to follow them through the network and back."));
    for (std::size_t i = 0; i <= last; ++i) {
        if (nodes[i].kind == NodeKind::Dropout) {
            continue;
        }
        const bool dropsOut = i < last && nodes[i + 1].kind == NodeKind::Dropout;
        addStage(i, dropsOut ? std::vector{Sum, Activation, AfterDropout} : std::vector{Sum, Activation},
                 tr("Forward through %1").arg(nameOf(i)),
                 tr("Each neuron makes one sum of what reaches it, and passes that through its activation."));
    }
    addStage(last, {Answer, Target}, tr("The answer"),
             tr("What the network says, beside what it should have said."));
    addStage(last, {Loss}, tr("The loss"),
             tr("One number for how wrong that was. The way back finds how each weight affects it."));
    for (std::size_t i = last + 1; i-- > 0;) {
        if (!m_trace->tensors[i + 1].deltas.empty()) {
            addStage(i, {Slope, Delta}, tr("Back to %1").arg(nameOf(i)),
                     tr("A neuron's delta is how fast the loss grows as its sum grows."));
        }
        if (nodes[i].weightRows() > 0 && !m_trace->frozenLayers.contains(nodes[i].layer)) {
            addStage(
                i,
                m_trace->batch.size() > 1 ? std::vector{Weight, Share, Gradient, NewWeight}
                                          : std::vector{Weight, Gradient, NewWeight},
                tr("New weights for %1").arg(nameOf(i)),
                tr("A weight's gradient is how fast the loss grows as it grows, so it moves the other way."));
        }
    }
}

void Microscope::addStage(std::size_t node, std::vector<Figure> figures, const QString& title,
                          const QString& help) {
    const Node& own = m_trace->nodes[node];
    std::size_t rows = figures.front() == Figure::Input ? own.in.count() : own.out.count();
    if (figures.front() >= Figure::Weight) {
        rows = std::size_t{learntRows(own)} * own.out.channels;
    }
    m_stages.push_back({node, figures, figures.front() == Figure::Loss ? 1 : rows, title, help});
}

std::size_t Microscope::sourceOf(std::size_t tensor) const {
    return tensor > 0 && m_trace->nodes[tensor - 1].kind == NodeKind::Dropout ? sourceOf(tensor - 1) : tensor;
}

std::uint64_t Microscope::weightOf(Cell cell) const {
    const Node& node = m_trace->nodes[cell.node];
    return node.weightAt(cell.index % learntRows(node), cell.index / learntRows(node));
}

double Microscope::value(Cell cell) const {
    const StepTrace& trace = *m_trace;
    const TensorReading& tensor = trace.tensors[cell.node + 1];
    switch (cell.figure) {
    case Figure::Input:
        return trace.tensors[0].values[cell.index];
    case Figure::Sum:
        return tensor.sums[cell.index];
    case Figure::Activation:
        return tensor.activations[cell.index];
    case Figure::AfterDropout:
        return tensor.values[cell.index];
    case Figure::Answer: {
        // Training keeps a probability only as its distance from the target, which is the delta.
        const double sharers = trace.network.loss == Loss::CrossEntropy ? 1 : trace.network.outputs();
        return takesLogits(trace.network.loss)
                   ? std::clamp(tensor.deltas[cell.index] * sharers / trace.classWeight +
                                    trace.targets[cell.index],
                                0.0, 1.0)
                   : tensor.activations[cell.index];
    }
    case Figure::Target:
        return trace.targets[cell.index];
    case Figure::Loss:
        return trace.loss;
    case Figure::Slope:
        return tensor.slopes[cell.index];
    case Figure::Delta:
        return tensor.deltas[cell.index];
    case Figure::Weight:
        return trace.before.weights[weightOf(cell)];
    case Figure::Share:
        return formula(cell).worked.value();
    case Figure::Gradient:
        return trace.gradient[weightOf(cell)];
    case Figure::NewWeight:
        break;
    }
    return trace.after.weights[weightOf(cell)];
}

QString Microscope::valueName(std::size_t tensor, std::size_t index) const {
    const Shape shape = tensor == 0 ? m_trace->nodes.front().in : m_trace->nodes[tensor - 1].out;
    if (shape.isImage()) {
        const std::size_t pixel = index / shape.channels;
        const QString place =
            tr("row %1, column %2").arg(pixel / shape.width + 1).arg(pixel % shape.width + 1);
        return shape.channels == 1 ? place : tr("channel %1, %2").arg(index % shape.channels + 1).arg(place);
    }
    if (tensor == 0 || tensor == m_trace->nodes.size()) {
        return (tensor == 0 ? m_inputName : m_outputName)(index);
    }
    return tr("neuron %1").arg(index + 1);
}

QString Microscope::rowName(Cell cell) const {
    if (cell.figure < Figure::Weight) {
        return cell.figure == Figure::Loss
                   ? tr("this sample")
                   : valueName(cell.figure == Figure::Input ? 0 : cell.node + 1, cell.index);
    }
    const Node& node = m_trace->nodes[cell.node];
    const std::size_t row = cell.index % learntRows(node);
    const std::size_t unit = cell.index / learntRows(node);
    const QString owner = node.out.isImage() ? tr("filter %1").arg(unit + 1) : valueName(cell.node + 1, unit);
    if (node.kind == NodeKind::Norm) {
        return (row == ScaleRow ? tr("scale of %1") : tr("shift of %1")).arg(owner);
    }
    if (row == node.fanIn()) {
        return (node.kind == NodeKind::Radial ? tr("log width of %1") : tr("bias of %1")).arg(owner);
    }
    return QString("%1 → %2").arg(
        node.seesAll()
            ? valueName(sourceOf(node.input), row)
            : tr("channel %1, tap %2").arg(row % node.in.channels + 1).arg(row / node.in.channels + 1),
        owner);
}

QString Microscope::figureName(Cell cell) const {
    const Node& node = m_trace->nodes[cell.node];
    const QStringList names{tr("Input"),
                            node.decays() ? tr("Weighted sum")
                                          : (node.kind == NodeKind::Radial ? tr("Exponent") : tr("Result")),
                            tr("Activation"),
                            tr("After dropout"),
                            tr("Answer"),
                            tr("Target"),
                            tr("Loss"),
                            tr("Slope"),
                            tr("Delta"),
                            tr("Weight"),
                            tr("Its share"),
                            tr("Gradient"),
                            tr("New weight")};
    return names.at(static_cast<int>(cell.figure));
}

QString Microscope::numberText(double value) {
    return QLocale().toString(value + 0.0, 'g', 4).replace('-', "−");
}

} // namespace epochscope::studio
