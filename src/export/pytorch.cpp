#include "export/formats.h"
#include "export/safetensors.h"

#include <fmt/format.h>

namespace epochscope {
namespace {

constexpr const char* radialClass = R"(class Radial(nn.Module):
    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.centres = nn.Parameter(torch.randn(units, inputs))
        self.log_widths = nn.Parameter(torch.zeros(units))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return -0.5 * (x[:, None] - self.centres).square().sum(2) * torch.exp(-2 * self.log_widths)


)";

const char* functionOf(Activation activation) {
    switch (activation) {
    case Activation::Sigmoid:
        return "torch.sigmoid";
    case Activation::Tanh:
        return "torch.tanh";
    case Activation::Relu:
        return "F.relu";
    case Activation::LeakyRelu:
        return "F.leaky_relu";
    case Activation::Gelu:
        return "F.gelu";
    case Activation::Silu:
        return "F.silu";
    case Activation::Sine:
        return "torch.sin";
    case Activation::Exponential:
        return "torch.exp";
    case Activation::Linear:
        break;
    }
    return "";
}

bool padsEvenly(const Node& node) {
    return PortableModel::farPaddingOf(node) == std::array{node.window.margin, node.window.margin};
}

std::string moduleOf(const Node& node) {
    const char* bias = node.hasBias ? "" : ", bias=False";
    if (node.kind == NodeKind::Convolution) {
        return fmt::format("nn.Conv2d({}, {}, {}, stride={}, padding={}{})", node.in.channels,
                           node.out.channels, node.window.width, node.window.stride,
                           padsEvenly(node) ? node.window.margin : 0, bias);
    }
    return node.kind == NodeKind::Norm
               ? fmt::format("nn.BatchNorm{}d({})", node.in.isImage() ? 2 : 1, node.in.channels)
               : fmt::format("{}({}, {}{})", node.kind == NodeKind::Radial ? "Radial" : "nn.Linear",
                             node.fanIn(), node.out.channels, bias);
}

std::string expressionOf(const Node& node, const std::string& module, std::string in) {
    if (node.kind == NodeKind::Dropout) {
        return fmt::format("F.dropout({}, {}, self.training)", in, node.rate);
    }
    if (module.empty()) {
        return node.out.isImage()
                   ? fmt::format("F.{}_pool2d({}, {}, {})", node.kind == NodeKind::MaxPool ? "max" : "avg",
                                 in, node.window.width, node.window.stride)
                   : in + ".mean((2, 3))";
    }
    if (node.kind == NodeKind::Convolution && !padsEvenly(node)) {
        const auto [below, right] = PortableModel::farPaddingOf(node);
        in = fmt::format("F.pad({0}, ({1}, {2}, {1}, {3}))", in, node.window.margin, right, below);
    }
    return fmt::format("self.{}({}{})", module, in, node.seesAll() && node.in.isImage() ? ".flatten(1)" : "");
}

std::string networkSource(const PortableModel& model) {
    const auto& nodes = model.nodes;
    // Only a tensor that a later node comes back to needs a name of its own.
    const auto nameOf = [&](std::size_t tensor) {
        const bool isKept =
            std::any_of(nodes.begin() + static_cast<std::ptrdiff_t>(std::min(tensor + 1, nodes.size())),
                        nodes.end(), [&](const Node& node) { return node.input == tensor; }) ||
            std::ranges::count(nodes, tensor, &Node::addend) > 0;
        return isKept ? fmt::format("x{}", tensor) : "x";
    };
    std::string modules;
    std::string steps;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Node& node = nodes[i];
        modules += model.nameOf(i).empty()
                       ? ""
                       : fmt::format("        self.{} = {}\n", model.nameOf(i), moduleOf(node));
        const std::string sums = expressionOf(node, model.nameOf(i), nameOf(node.input)) +
                                 (node.addend ? " + " + nameOf(*node.addend) : "");
        steps += fmt::format("        {} = {}\n", nameOf(i + 1),
                             node.activation == Activation::Linear
                                 ? sums
                                 : fmt::format("{}({})", functionOf(node.activation), sums));
    }
    return fmt::format(R"("""The layers. They take encoded inputs; model.py wraps them for raw values."""

import torch
from torch import nn
from torch.nn import functional as F


{}class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
{}
    def forward(self, {}: torch.Tensor) -> torch.Tensor:
{}        return x
)",
                       std::ranges::count(nodes, NodeKind::Radial, &Node::kind) > 0 ? radialClass : "",
                       modules, nameOf(0), steps);
}

/// Encoded, but for images of bytes, which stay bytes.
std::string samplesFile(const Dataset& dataset) {
    const Samples& samples = *dataset.samples;
    const Shape shape = dataset.encoding.inputShape();
    const auto channelsFirstOf = [&](const auto& values) {
        auto turned = values;
        for (std::size_t i = 0; i < values.size() && shape.isImage() && shape.channels > 1; ++i) {
            turned[i - i % samples.width + channelsFirst(shape, static_cast<unsigned>(i % samples.width))] =
                values[i];
        }
        return turned;
    };
    SafetensorsWriter writer;
    if (!samples.replicates) {
        writer.add("targets", {samples.rows, samples.targetWidth}, samples.targets);
    }
    const auto sizes =
        shape.isImage() ? std::vector<std::int64_t>{samples.rows, shape.channels, shape.height, shape.width}
                        : std::vector<std::int64_t>{samples.rows, samples.width};
    samples.bytes.empty() ? writer.add("inputs", sizes, channelsFirstOf(samples.floats))
                          : writer.add("inputs", sizes, channelsFirstOf(samples.bytes));
    std::vector<std::uint8_t> validates(samples.rows);
    for (const std::uint32_t row : dataset.split.validation) {
        validates[row] = 1;
    }
    writer.add("validates", {samples.rows}, validates);
    return writer.finish();
}

} // namespace

std::map<std::string, std::string> pytorchFilesOf(const PortableModel& model, const Dataset* dataset) {
    std::map<std::string, std::string> files{{"network.py", networkSource(model)},
                                             {"model.py", exportTemplate("model.py")},
                                             {"train.py", exportTemplate("train.py")},
                                             {"model.json", jsonText(model.description(), 1) + '\n'},
                                             {"weights.safetensors", safetensorsOf(model)}};
    if (dataset != nullptr) {
        files["samples.safetensors"] = samplesFile(*dataset);
    }
    return files;
}

} // namespace epochscope
