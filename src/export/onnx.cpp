#include "export/formats.h"

#include <QtEndian>
#include <fmt/core.h>
#include <onnx/onnx_pb.h>

#include <numbers>
#include <set>

namespace epochscope {
namespace {

using Type = onnx::TensorProto;
using Sizes = std::vector<std::int64_t>;
using Names = std::vector<std::string>;

/// Adds `wanted` to `taken`, with the next numbers after it until it is new there.
std::string takeName(const std::string& wanted, std::set<std::string>& taken, unsigned& lastNumber) {
    std::string name = wanted;
    while (!taken.insert(name).second) {
        name = fmt::format("{}_{}", wanted, ++lastNumber);
    }
    return name;
}

/// Hands out names that no column can collide with, and builds nodes from them.
class Graph {
public:
    explicit Graph(onnx::GraphProto& graph) : m_graph(graph) {}

    std::string input(const std::string& name, Type::DataType type, const Sizes& shape) {
        return describe(*m_graph.add_input(), unique(name), type, shape);
    }

    void output(const std::string& value, std::int64_t count) {
        add("Identity", {value});
        last().set_output(0, describe(*m_graph.add_output(), "output", Type::FLOAT, {count}));
    }

    template <class Value>
    std::string constant(const std::vector<Value>& values, const Sizes& shape,
                         const std::string& name = "constant") {
        onnx::TensorProto& tensor = *m_graph.add_initializer();
        tensor.set_name(unique(name));
        tensor.set_data_type(std::is_same_v<Value, float>
                                 ? Type::FLOAT
                                 : (std::is_same_v<Value, double> ? Type::DOUBLE : Type::INT64));
        tensor.mutable_dims()->Add(shape.begin(), shape.end());
        tensor.mutable_raw_data()->resize(values.size() * sizeof(Value));
        qToLittleEndian<Value>(values.data(), std::ssize(values), tensor.mutable_raw_data()->data());
        return tensor.name();
    }
    template <class Value> std::string list(const std::vector<Value>& values) {
        return constant(values, {std::ssize(values)});
    }
    template <class Value> std::string scalar(Value value) { return constant(std::vector{value}, {}); }

    std::string add(const char* kind, const Names& inputs, const std::map<std::string, Sizes>& lists = {}) {
        onnx::NodeProto& node = *m_graph.add_node();
        node.set_op_type(kind);
        node.mutable_input()->Add(inputs.begin(), inputs.end());
        node.add_output(unique(kind));
        for (const auto& [name, sizes] : lists) {
            attribute(name, onnx::AttributeProto::INTS).mutable_ints()->Add(sizes.begin(), sizes.end());
        }
        return node.output(0);
    }

    std::string add(const char* kind, const Names& inputs, const char* name, std::int64_t value) {
        std::string made = add(kind, inputs);
        attribute(name, onnx::AttributeProto::INT).set_i(value);
        return made;
    }

    onnx::NodeProto& last() { return *m_graph.mutable_node()->rbegin(); }

    /// Of the last node.
    onnx::AttributeProto& attribute(const std::string& name, onnx::AttributeProto::AttributeType type) {
        onnx::AttributeProto& made = *last().add_attribute();
        made.set_name(name);
        made.set_type(type);
        return made;
    }

private:
    std::string unique(const std::string& wanted) { return takeName(wanted, m_taken, m_count); }

    static std::string describe(onnx::ValueInfoProto& value, const std::string& name, Type::DataType type,
                                const Sizes& shape) {
        value.set_name(name);
        auto& tensor = *value.mutable_type()->mutable_tensor_type();
        tensor.set_elem_type(type);
        tensor.mutable_shape()->add_dim()->set_dim_param("N");
        for (const std::int64_t size : shape) {
            tensor.mutable_shape()->add_dim()->set_dim_value(size);
        }
        return name;
    }

    onnx::GraphProto& m_graph;
    std::set<std::string> m_taken{"output", ""};
    unsigned m_count = 1;
};

bool hasNamedInputs(const Encoding& encoding) {
    return std::ranges::any_of(encoding.inputs,
                               [](const Feature& input) { return input.type != ColumnType::Number; });
}

/// With each letter in either case.
Names casesOf(std::string_view lowerCase) {
    Names spellings{std::string(lowerCase)};
    for (std::size_t at = 0; at < lowerCase.size(); ++at) {
        for (std::string spelling : lowerCase[at] >= 'a' && lowerCase[at] <= 'z' ? spellings : Names()) {
            spelling[at] -= 'a' - 'A';
            spellings.push_back(std::move(spelling));
        }
    }
    return spellings;
}

std::string placeOfCategory(Graph& graph, const std::string& texts, const Feature& feature) {
    std::map<std::string, float> places;
    for (const std::string& category : feature.categories) {
        places.try_emplace(category, static_cast<float>(places.size()));
    }
    for (const std::string_view mark : missingMarks) {
        for (const std::string& spelling : casesOf(mark)) {
            places.try_emplace(spelling, NAN);
        }
    }
    std::string made = graph.add("LabelEncoder", {texts});
    graph.last().set_domain("ai.onnx.ml");
    graph.attribute("default_float", onnx::AttributeProto::FLOAT).set_f(-1);
    auto& keys = graph.attribute("keys_strings", onnx::AttributeProto::STRINGS);
    auto& values = graph.attribute("values_floats", onnx::AttributeProto::FLOATS);
    for (const auto& [category, place] : places) {
        keys.add_strings(category);
        values.add_floats(place);
    }
    return made;
}

std::string rawColumns(Graph& graph, const PortableModel& model) {
    if (!hasNamedInputs(model.encoding)) {
        return graph.input("input", Type::FLOAT, model.rawShape());
    }
    // No other column may lose its name to one that must change its own.
    std::set<std::string> taken;
    for (const Feature& input : model.encoding.inputs) {
        taken.insert(input.name);
    }
    Names columns;
    for (unsigned copy = 1; const Feature& input : model.encoding.inputs) {
        const std::string name = input.name == "output" ? takeName(input.name, taken, copy) : input.name;
        columns.push_back(graph.input(name, isWordy(input.type) ? Type::STRING : Type::FLOAT, {1}));
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i] = isWordy(model.encoding.inputs[i].type)
                         ? placeOfCategory(graph, columns[i], model.encoding.inputs[i])
                         : columns[i];
    }
    return graph.add("Concat", columns, "axis", 1);
}

/// In double precision, so that a large offset costs nothing.
std::string encodedColumns(Graph& graph, const PortableModel& model, const std::string& raw) {
    using enum InputRule::Kind;
    const auto each = [&](const auto& part) {
        std::vector<decltype(part(InputRule{}))> values(model.rules.size());
        std::ranges::transform(model.rules, values.begin(), part);
        return graph.list(values);
    };
    const auto whereKind = [&](InputRule::Kind kind, const std::string& own, const std::string& others) {
        return graph.add(
            "Where",
            {graph.add("Cast", {each([=](const InputRule& rule) { return std::int64_t{rule.kind == kind}; })},
                       "to", Type::BOOL),
             own, others});
    };
    const auto single = [&](const std::string& value) {
        return graph.add("Cast", {value}, "to", Type::FLOAT);
    };
    const std::string given = graph.add(
        "Gather", {raw, each([](const InputRule& rule) { return std::int64_t{rule.column}; })}, "axis", 1);
    const std::string value = graph.add("Cast", {given}, "to", Type::DOUBLE);
    const std::string offsets = each([](const InputRule& rule) { return rule.offset; });
    std::string result = single(graph.add(
        "Mul", {graph.add("Sub", {value, offsets}), each([](const InputRule& rule) { return rule.scale; })}));
    result =
        graph.add("Max", {result, each([](const InputRule& rule) { return static_cast<float>(rule.low); })});
    result =
        graph.add("Min", {result, each([](const InputRule& rule) { return static_cast<float>(rule.high); })});
    if (std::ranges::count(model.rules, Wave, &InputRule::kind) > 0) {
        const std::string periods =
            each([](const InputRule& rule) { return rule.kind == Wave ? rule.scale : 1.0; });
        const std::string turns = graph.add("Div", {graph.add("Mod", {value, periods}, "fmod", 1), periods});
        result = whereKind(
            Wave,
            graph.add("Sin",
                      {single(graph.add(
                          "Add", {graph.add("Mul", {turns, graph.scalar(2 * std::numbers::pi)}), offsets}))}),
            result);
    }
    if (std::ranges::count(model.rules, Match, &InputRule::kind) > 0) {
        result = whereKind(Match, single(graph.add("Equal", {given, single(offsets)})), result);
    }
    const std::string codes = each([&](const InputRule& rule) {
        return static_cast<float>(missingCodeOf(model.encoding.inputs[rule.column]).value_or(NAN));
    });
    const std::string isMissing =
        graph.add("Or", {graph.add("IsNaN", {given}), graph.add("Equal", {given, codes})});
    return graph.add(
        "Where",
        {isMissing, each([](const InputRule& rule) { return static_cast<float>(rule.ifMissing); }), result});
}

std::string networkInputs(Graph& graph, const PortableModel& model) {
    std::string values = rawColumns(graph, model);
    if (!model.encoding.imageShape.empty()) {
        const Feature& pixel = model.encoding.inputs.front();
        return graph.add("Div", {graph.add("Sub", {values, graph.scalar(static_cast<float>(pixel.mean))}),
                                 graph.scalar(static_cast<float>(pixel.deviation))});
    }
    values = encodedColumns(graph, model, values);
    const auto column = [&](unsigned index) {
        return graph.add("Gather", {values, graph.list(Sizes{index})}, "axis", 1);
    };
    Names terms;
    for (const TermRule& term : model.terms) {
        const std::string product =
            term.second ? graph.add("Mul", {column(term.first), column(*term.second)}) : column(term.first);
        terms.push_back(
            term.isSine
                ? graph.add("Sin", {graph.add("Mul", {product, graph.scalar(std::numbers::pi_v<float>)})})
                : product);
    }
    return terms.empty() ? values : graph.add("Concat", terms, "axis", 1);
}

std::string activated(Graph& graph, Activation activation, const std::string& sums) {
    switch (activation) {
    case Activation::Sigmoid:
        return graph.add("Sigmoid", {sums});
    case Activation::Tanh:
        return graph.add("Tanh", {sums});
    case Activation::Relu:
        return graph.add("Relu", {sums});
    case Activation::LeakyRelu: // Its own slope is ours, 0.01.
        return graph.add("LeakyRelu", {sums});
    case Activation::Gelu:
        return graph.add(
            "Mul",
            {graph.add("Mul", {sums, graph.scalar(0.5F)}),
             graph.add(
                 "Add",
                 {graph.add("Erf", {graph.add("Div", {sums, graph.scalar(std::numbers::sqrt2_v<float>)})}),
                  graph.scalar(1.0F)})});
    case Activation::Silu:
        return graph.add("Mul", {sums, graph.add("Sigmoid", {sums})});
    case Activation::Sine:
        return graph.add("Sin", {sums});
    case Activation::Exponential:
        return graph.add("Exp", {sums});
    case Activation::Linear:
        break;
    }
    return sums;
}

/// `inputs` are the node's tensor, and then its arrays.
std::string sumsOf(Graph& graph, const Node& node, Names inputs) {
    const Window& window = node.window;
    std::map<std::string, Sizes> lists{{"kernel_shape", {window.height, window.width}},
                                       {"strides", {window.stride, window.stride}}};
    inputs[0] = node.seesAll() && node.in.isImage() ? graph.add("Flatten", {inputs[0]}) : inputs[0];
    switch (node.kind) {
    case NodeKind::Dense:
        return graph.add("Gemm", inputs, "transB", 1);
    case NodeKind::Convolution:
        lists["pads"] = {window.margin, window.margin, PortableModel::farPaddingOf(node)[0],
                         PortableModel::farPaddingOf(node)[1]};
        return graph.add("Conv", inputs, lists);
    case NodeKind::MaxPool:
    case NodeKind::AveragePool: {
        const std::string pooled =
            graph.add(node.kind == NodeKind::MaxPool ? "MaxPool" : "AveragePool", inputs, lists);
        return node.out.isImage() ? pooled : graph.add("Flatten", {pooled});
    }
    case NodeKind::Norm:
        static_assert(normEpsilon == 1e-5, "That of ONNX and PyTorch.");
        return graph.add("BatchNormalization", inputs);
    case NodeKind::Radial: {
        const std::string offsets =
            graph.add("Sub", {graph.add("Unsqueeze", {inputs[0], graph.list(Sizes{1})}), inputs[1]});
        const std::string squares = graph.add(
            "ReduceSum", {graph.add("Mul", {offsets, offsets}), graph.list(Sizes{2})}, "keepdims", 0);
        return graph.add(
            "Mul", {squares,
                    graph.add("Mul", {graph.add("Exp", {graph.add("Mul", {inputs[2], graph.scalar(-2.0F)})}),
                                      graph.scalar(-0.5F)})});
    }
    case NodeKind::Dropout:
        break;
    }
    return inputs[0];
}

std::string answersOf(Graph& graph, const PortableModel& model, std::string outputs) {
    const Loss loss = model.network.loss;
    if (!model.encoding.classifies()) {
        std::vector<float> deviations;
        std::vector<float> means;
        for (const Feature& target : model.encoding.targets) {
            deviations.push_back(static_cast<float>(target.deviation));
            means.push_back(static_cast<float>(target.mean));
        }
        return graph.add("Add", {graph.add("Mul", {outputs, graph.list(deviations)}), graph.list(means)});
    }
    if (loss == Loss::CrossEntropy) {
        return graph.add("Softmax", {outputs});
    }
    if (takesLogits(loss)) {
        outputs =
            loss == Loss::Perceptron
                ? graph.add("Cast", {graph.add("Greater", {outputs, graph.scalar(0.0F)})}, "to", Type::FLOAT)
                : graph.add("Sigmoid", {outputs});
    }
    if (model.network.outputs() == 1) {
        return graph.add("Concat", {graph.add("Sub", {graph.scalar(1.0F), outputs}), outputs}, "axis", 1);
    }
    outputs = graph.add("Max", {outputs, graph.scalar(1e-30F)});
    return graph.add("Div", {outputs, graph.add("ReduceSum", {outputs, graph.list(Sizes{1})})});
}

} // namespace

std::string onnxOf(const PortableModel& model) {
    constexpr std::uint64_t mostWeights = 500'000'000;
    if (model.network.weightCount() > mostWeights) {
        throw InputError("The format onnx cannot hold more than 2 GB of weights in one file. Export "
                         "safetensors or pytorch.");
    }
    onnx::ModelProto file;
    file.set_ir_version(7);
    file.set_producer_name("EpochScope");
    file.add_opset_import()->set_version(13);
    file.mutable_graph()->set_name("model");
    Graph graph(*file.mutable_graph());
    Names tensors{networkInputs(graph, model)};
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const Node& node = model.nodes[i];
        Names inputs{tensors[node.input]};
        for (const NamedArray& array : model.arrays[i]) {
            inputs.push_back(graph.constant(model.valuesOf(array), array.shape, array.name));
        }
        const std::string sums = sumsOf(graph, node, inputs);
        tensors.push_back(activated(graph, node.activation,
                                    node.addend ? graph.add("Add", {sums, tensors[*node.addend]}) : sums));
    }
    graph.output(answersOf(graph, model, tensors.back()), std::ssize(model.outputNames()));
    if (hasNamedInputs(model.encoding)) {
        auto& labels = *file.add_opset_import();
        labels.set_domain("ai.onnx.ml");
        labels.set_version(2);
    }

    const auto note = [&](const char* key, const std::string& value) {
        auto& entry = *file.add_metadata_props();
        entry.set_key(key);
        entry.set_value(value);
    };
    note(model.encoding.classifies() ? "classes" : "targets", jsonText(model.outputNames()));
    if (model.encoding.inputShape().isImage()) {
        note("resize", howToResize);
        if (model.encoding.replicates) {
            note("output", howImagesComeBack);
        }
    } else if (model.encoding.imageShape.empty()) {
        note("columns", jsonText(model.description()["columns"]));
        note("values", std::string(howToGiveDates) + " A missing value is NaN, or an empty category.");
    }
    return file.SerializeAsString();
}

} // namespace epochscope
