#include "export/portable_model.h"

#include "network/text.h"
#include "workflow/defaults.h"
#include "workflow/opening.h"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

namespace epochscope {
namespace {

void addRules(const Feature& feature, unsigned column, std::vector<InputRule>& rules) {
    using enum InputRule::Kind;
    for (std::size_t i = 0; i < feature.categories.size(); ++i) {
        rules.push_back({Match, column, static_cast<double>(i)});
    }
    if (feature.type == ColumnType::Number || feature.type == ColumnType::Date) {
        rules.push_back({Line, column, feature.mean, 1 / feature.deviation});
    }
    if (feature.type == ColumnType::Date) {
        rules.back().low = feature.encode(feature.range.at(0));
        rules.back().high = feature.encode(feature.range.at(1));
    }
    for (std::size_t i = 1; i < feature.edges.size(); ++i) {
        rules.push_back({Line, column, std::midpoint(feature.edges[i - 1], feature.edges[i]),
                         1 / (feature.edges[i] - feature.edges[i - 1]), -0.5, 0.5});
    }
    for (const double period : feature.periods) {
        rules.push_back({Wave, column, 0, period});
        rules.push_back({Wave, column, std::numbers::pi / 2, period});
    }
    if (feature.flagsMissing) {
        rules.push_back({.column = column, .ifMissing = 1});
    }
}

NamedArray rowOf(const Node& node, const std::string& name, unsigned row) {
    NamedArray array{name, {node.out.channels}, std::vector<std::uint64_t>(node.out.channels)};
    std::iota(array.places.begin(), array.places.end(), node.weightAt(row));
    return array;
}

NamedArray matrixOf(const Node& node, const std::string& name) {
    const Shape seen =
        node.seesAll() ? node.in : Shape{node.in.channels, node.window.height, node.window.width};
    NamedArray array{name,
                     {node.out.channels, node.fanIn()},
                     std::vector<std::uint64_t>(std::size_t{node.out.channels} * node.fanIn())};
    if (!node.seesAll()) {
        array.shape = {node.out.channels, seen.channels, seen.height, seen.width};
    }
    for (std::size_t unit = 0; unit < node.out.channels; ++unit) {
        for (unsigned row = 0; row < node.fanIn(); ++row) {
            array.places[unit * node.fanIn() + channelsFirst(seen, row)] = node.weightAt(row, unit);
        }
    }
    return array;
}

void expectFloats(std::initializer_list<double> figures, const Feature& feature, std::string_view format) {
    if (std::ranges::any_of(figures, [](double figure) { return std::abs(figure) > InputRule::unbounded; })) {
        throw InputError(fmt::format("The format {} holds only floats, and the values of {} are too large or "
                                     "too small for them. Rescale that column.",
                                     format, epochscope::quoted(feature.name)));
    }
}

/// A float's steps must be small beside the spread of the times, or they would all be the same few.
void expectCoarseDates(const Feature& feature, std::string_view format) {
    const auto typical = static_cast<float>(std::abs(feature.mean));
    const double step = std::nextafter(typical, HUGE_VALF) - typical;
    if (feature.type == ColumnType::Date && step > feature.deviation / 50) {
        throw InputError(fmt::format("The format {} takes dates as floats, which cannot tell the times of {} "
                                     "apart. Give that column as seconds from its start, or leave it out.",
                                     format, epochscope::quoted(feature.name)));
    }
}

Json columnJson(const Feature& feature) {
    Json json{{"name", feature.name}, {"type", describe(feature.type).name}};
    if (!feature.categories.empty()) {
        json["categories"] = feature.categories;
    } else if (const auto code = missingCodeOf(feature)) {
        json["missing"] = *code;
    }
    return json;
}

} // namespace

std::vector<std::vector<NamedArray>> namedArraysOf(const std::vector<Node>& nodes) {
    std::map<NodeKind, int> counts;
    std::vector<std::vector<NamedArray>> all;
    for (const Node& node : nodes) {
        auto& arrays = all.emplace_back();
        const int number = ++counts[node.kind];
        if (node.kind == NodeKind::Norm) {
            for (const char* part : {"weight", "bias", "running_mean", "running_var"}) {
                arrays.push_back(rowOf(node, fmt::format("norm{}.{}", number, part),
                                       static_cast<unsigned>(arrays.size())));
            }
        } else if (node.isProduct()) {
            const bool isRadial = node.kind == NodeKind::Radial;
            const std::string name =
                fmt::format("{}{}.", isRadial ? "radial" : (node.seesAll() ? "dense" : "conv"), number);
            arrays.push_back(matrixOf(node, name + (isRadial ? "centres" : "weight")));
            if (node.hasBias) {
                arrays.push_back(rowOf(node, name + (isRadial ? "log_widths" : "bias"), node.fanIn()));
            }
        }
    }
    return all;
}

PortableModel::PortableModel(const SavedRun& saved, std::string_view format)
    : run(saved), encoding(saved.encoding), network(networkOf(saved.design, saved.encoding)),
      nodes(nodesOf(network)), arrays(namedArraysOf(nodes)) {
    if (encoding.window > 0 && format != "safetensors") {
        throw InputError(
            fmt::format("The format {} cannot hold a window of past rows, since it takes each case alone. "
                        "Put the past values in columns of their own, or export safetensors.",
                        format));
    }
    for (unsigned column = 0; encoding.imageShape.empty() && column < encoding.inputs.size(); ++column) {
        addRules(encoding.inputs[column], column, rules);
    }
    if (format != "safetensors") {
        for (const InputRule& rule : rules) {
            expectFloats({rule.offset, rule.scale}, encoding.inputs[rule.column], format);
        }
        for (const Feature& input : encoding.inputs) {
            expectCoarseDates(input, format);
        }
        for (const Feature& target : encoding.targets) {
            expectFloats({target.mean, target.deviation}, target, format);
        }
    }
    for (const Term term : encoding.terms) {
        const auto y = static_cast<unsigned>(rules.size() - 1);
        const std::array<TermRule, 7> all{{{0}, {y}, {0, 0}, {y, y}, {0, y}, {0, {}, true}, {y, {}, true}}};
        terms.push_back(all.at(static_cast<std::size_t>(term)));
    }
}

std::vector<float> PortableModel::valuesOf(const NamedArray& array) const {
    std::vector<float> values(array.places.size());
    std::ranges::transform(array.places, values.begin(),
                           [&](std::uint64_t place) { return run.state.model.weights[place]; });
    return values;
}

std::string PortableModel::nameOf(std::size_t node) const {
    return arrays[node].empty() ? "" : arrays[node][0].name.substr(0, arrays[node][0].name.find('.'));
}

std::array<unsigned, 2> PortableModel::farPaddingOf(const Node& node) {
    const Window& window = node.window;
    const auto beyond = [&](unsigned out, unsigned size, unsigned in) {
        return std::max((out - 1) * window.stride + size, in + 2 * window.margin) - in - window.margin;
    };
    return {beyond(node.out.height, window.height, node.in.height),
            beyond(node.out.width, window.width, node.in.width)};
}

std::vector<std::int64_t> PortableModel::rawShape() const {
    const Shape shape = encoding.inputShape();
    if (shape.isImage()) {
        return {shape.channels, shape.height, shape.width};
    }
    return {encoding.imageShape.empty() ? std::ssize(encoding.inputs) : shape.count()};
}

std::vector<std::string> PortableModel::outputNames() const {
    std::vector<std::string> names = encoding.classes;
    for (std::size_t i = 0; !encoding.classifies() && i < encoding.targets.size(); ++i) {
        names.push_back(encoding.targets[i].name);
    }
    return names;
}

Json PortableModel::description() const {
    Json json{{"title", run.design.title},
              {"input_shape", rawShape()},
              {"outputs", outputNames()},
              {"classifies", encoding.classifies()},
              {"replicates", encoding.replicates},
              {"past_rows", encoding.window},
              {"training", settingsJson(withEdits(run).training)},
              {"layers", layersJson(network.layers)},
              {"missing_marks", missingMarks},
              {"columns", Json::array()},
              {"rules", Json::array()},
              {"terms", Json::array()},
              {"targets", Json::array()}};
    for (const Feature& input : encoding.inputs) {
        if (encoding.imageShape.empty()) {
            json["columns"].push_back(columnJson(input));
        } else {
            json["pixels"] = {{"mean", input.mean}, {"deviation", input.deviation}, {"resize", howToResize}};
        }
    }
    for (const InputRule& rule : rules) {
        json["rules"].push_back({static_cast<int>(rule.kind), rule.column, rule.offset, rule.scale, rule.low,
                                 rule.high, rule.ifMissing});
    }
    for (const TermRule& term : terms) {
        json["terms"].push_back({term.first, term.second ? Json(*term.second) : Json(), term.isSine});
    }
    for (const Feature& target : encoding.targets) {
        json["targets"].push_back({{"mean", target.mean}, {"deviation", target.deviation}});
    }
    return json;
}

} // namespace epochscope
