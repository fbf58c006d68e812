#include "export/c_names.h"
#include "export/formats.h"
#include "export/stored_cases.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <ranges>

namespace epochscope {
namespace {

std::string literalOf(double value) {
    if (std::isnan(value)) {
        return "NAN";
    }
    const std::string text =
        fmt::format("{}", static_cast<float>(std::clamp(value, -InputRule::unbounded, InputRule::unbounded)));
    return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

/// As two floats whose sum is much closer to it than one.
std::string twoLiteralsOf(double value) {
    return literalOf(value) + ", " + literalOf(value - static_cast<float>(value));
}

/// The types of layers.c, and those of its functions that `code` needs. A compiler warns of any other.
std::string helpersFor(const std::string& code) {
    const QString source = QString::fromStdString(exportTemplate("layers.c")).trimmed();
    static const QRegularExpression function(R"(static inline \w+ (\w+\())");
    const QStringList paragraphs = source.split("\n\n");
    std::string kept;
    for (const QString& paragraph : paragraphs | std::views::reverse) {
        const std::string call = function.match(paragraph).captured(1).toStdString();
        if (code.find(call) != std::string::npos || kept.find(call) != std::string::npos) {
            kept.insert(0, paragraph.toStdString() + "\n\n");
        }
    }
    return kept;
}

const char* cFormulaOf(Activation activation) {
    switch (activation) {
    case Activation::Sigmoid:
        return "1.0f / (1.0f + expf(-x))";
    case Activation::Tanh:
        return "tanhf(x)";
    case Activation::Relu:
        return "fmaxf(x, 0.0f)";
    case Activation::LeakyRelu:
        return "x > 0.0f ? x : 0.01f * x";
    case Activation::Gelu:
        return "0.5f * x * (1.0f + erff(0.70710678f * x))";
    case Activation::Silu:
        return "x / (1.0f + expf(-x))";
    case Activation::Sine:
        return "sinf(x)";
    case Activation::Exponential:
        return "expf(x)";
    case Activation::Linear:
        break;
    }
    return "x";
}

std::string shapeText(Shape shape) {
    return fmt::format("(model_shape){{{}, {}, {}}}", shape.channels, std::max(shape.height, 1U),
                       std::max(shape.width, 1U));
}

class CWriter {
public:
    explicit CWriter(const PortableModel& model)
        : m_model(model), m_isTable(model.encoding.imageShape.empty()) {}

    std::string write(const StoredCases& cases) {

        const std::size_t inputs = m_isTable ? m_model.encoding.inputs.size() : m_model.network.inputs;

        std::string body = m_isTable ? encodingOfTable() : encodingOfImage();
        body += layers();
        body += answers();
        const std::string test = selfTest(cases, inputs);
        std::size_t ram = m_isTable ? 0 : inputs;
        std::string buffers;
        for (std::size_t i = 0; i < m_buffers.size(); ++i) {
            buffers += fmt::format("static float model_values{}[{}];\n", i, m_buffers[i]);
            ram += m_buffers[i];
        }
        return fmt::format(
            R"({title}
/* A network from EpochScope, in C99.

   model_predict takes {inputs} raw values and gives {outputs} {what}. It returns 0, or 1 if
   an input lies far outside the training range. model_self_test returns 0 if stored cases give their answers.

   {values}

   It needs about {flash} bytes of flash for constants and {ram} bytes of static RAM, which two threads must not
   use at once. A source file can include one model. To include it in several, define MODEL_API as
   `static inline` first. */
#ifndef EPOCHSCOPE_MODEL_H
#define EPOCHSCOPE_MODEL_H

#include <math.h>

#ifndef MODEL_API
#define MODEL_API
#endif

#define MODEL_INPUTS {inputs}
#define MODEL_OUTPUTS {outputs}

{names}
MODEL_API int model_predict(const float *input, float *output);
MODEL_API int model_self_test(void);

{helpers}{constants}{buffers}
MODEL_API int model_predict(const float *input, float *output) {{
    int is_far = 0;
{body}    return is_far;
}}

{test}
#endif
)",
            fmt::arg("title", cCommentOf(m_model.run.design.title)), fmt::arg("inputs", inputs),
            fmt::arg("outputs", m_model.outputNames().size()),
            fmt::arg("what",
                     m_model.encoding.classifies() ? "class probabilities" : "values in their own units"),
            fmt::arg("values", valuesText()), fmt::arg("flash", sizeof(float) * m_floats),
            fmt::arg("ram", sizeof(float) * (ram + m_model.outputNames().size())),
            fmt::arg("names", cEnumsOf(m_model)), fmt::arg("helpers", helpersFor(body)),
            fmt::arg("constants", m_constants), fmt::arg("buffers", buffers), fmt::arg("body", body),
            fmt::arg("test", test));
    }

private:
    [[nodiscard]] std::string valuesText() const {
        if (m_isTable) {
            return fmt::format("A category is one of its enum. A missing value is NAN.\n   {}",
                               howToGiveDates);
        }
        const auto shape = m_model.rawShape();
        return fmt::format("The input is {}, the last running fastest. {}\n   {}", fmt::join(shape, " x "),
                           shape.size() == 3 && m_model.encoding.replicates ? howImagesComeBack : "",
                           shape.size() == 3 ? howToResize : "");
    }

    std::string addArray(const std::string& name, const auto& values) {
        std::string identifier = "model_" + name;
        std::ranges::replace(identifier, '.', '_');
        m_constants += fmt::format("static const float {}[{}] = {{", identifier, values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            m_constants += (i % 7 == 0 ? "\n    " : " ") + literalOf(values[i]) + ',';
        }
        m_constants += "\n};\n";
        m_floats += values.size();
        return identifier;
    }

    /// A buffer of `count` floats that holds nothing which is still needed.
    std::string bufferFor(std::size_t count, std::size_t lastUse, std::size_t now) {
        const auto free = static_cast<std::size_t>(
            std::ranges::find_if(m_busyUntil, [&](std::size_t until) { return until < now; }) -
            m_busyUntil.begin());
        m_busyUntil.resize(std::max(m_busyUntil.size(), free + 1));
        m_buffers.resize(m_busyUntil.size());
        m_busyUntil[free] = lastUse;
        m_buffers[free] = std::max(m_buffers[free], count);
        return fmt::format("model_values{}", free);
    }

    /// The last node, counted from 1, that needs a tensor. Dropout hands its input on in place.
    [[nodiscard]] std::size_t lastUseOf(std::size_t tensor) const {
        std::size_t last = tensor;
        for (std::size_t i = tensor; i < m_model.nodes.size(); ++i) {
            if (const Node& node = m_model.nodes[i]; node.input == tensor || node.addend == tensor) {
                last = std::max(last, node.kind == NodeKind::Dropout ? lastUseOf(i + 1) : i + 1);
            }
        }
        return last;
    }

    std::string encodingOfImage() {
        const Feature& pixel = m_model.encoding.inputs.front();
        m_tensors = {bufferFor(m_model.network.inputs, lastUseOf(0), 0)};
        return fmt::format(
            "    for (long i = 0; i < MODEL_INPUTS; ++i) {{\n        {0}[i] = (input[i] - {1}) / {2};\n"
            "        is_far |= !(input[i] >= {3} && input[i] <= {4});\n    }}\n",
            m_tensors[0], literalOf(pixel.mean), literalOf(pixel.deviation),
            literalOf(std::min(-128.0, pixel.mean - 10 * pixel.deviation)),
            literalOf(std::max(383.0, pixel.mean + 10 * pixel.deviation)));
    }

    static std::string columnText(const Feature& feature) {
        auto [low, high] = feature.usualRange();
        if (isWordy(feature.type)) {
            low = 0;
            high = static_cast<double>(feature.categories.size()) - 1;
        }
        const auto code = missingCodeOf(feature);
        return fmt::format("    {{{}, {}, {:d}, {}}},\n", literalOf(low), literalOf(high), code.has_value(),
                           literalOf(code.value_or(0)));
    }

    std::string encodingOfTable() {
        m_constants += "static const model_column model_columns[] = {\n";
        for (const Feature& input : m_model.encoding.inputs) {
            m_constants += columnText(input);
        }
        m_constants += "};\nstatic const model_rule model_rules[] = {\n";
        for (const InputRule& rule : m_model.rules) {

            m_constants += fmt::format(
                "    {{{}, {}, {}, {}, {}, {}, {}}},\n",
                std::array{"MODEL_LINE", "MODEL_WAVE", "MODEL_MATCH"}.at(static_cast<std::size_t>(rule.kind)),
                rule.column, twoLiteralsOf(rule.offset), twoLiteralsOf(rule.scale), literalOf(rule.low),
                literalOf(rule.high), literalOf(rule.ifMissing));
        }
        m_constants += "};\n";
        m_floats += 4 * m_model.encoding.inputs.size() + 9 * m_model.rules.size();
        const std::string encoded =
            bufferFor(m_model.rules.size(), m_model.terms.empty() ? lastUseOf(0) : 0, 0);
        std::string text = fmt::format(R"(    for (long i = 0; i < {}; ++i) {{
        const model_column *column = &model_columns[model_rules[i].column];
        const float value = input[model_rules[i].column];
        const int is_missing = model_is_missing(column, value);
        {}[i] = is_missing ? model_rules[i].if_missing : model_encode(&model_rules[i], value);
        is_far |= !is_missing && (value < column->low || value > column->high);
    }}
)",
                                       m_model.rules.size(), encoded);
        m_tensors = {m_model.terms.empty() ? encoded : bufferFor(m_model.terms.size(), lastUseOf(0), 0)};
        for (std::size_t i = 0; i < m_model.terms.size(); ++i) {
            const TermRule& term = m_model.terms[i];
            const std::string product = fmt::format("{}[{}]", encoded, term.first) +
                                        (term.second ? fmt::format(" * {}[{}]", encoded, *term.second) : "");
            text += fmt::format("    {}[{}] = {};\n", m_tensors[0], i,
                                term.isSine ? "sinf(3.14159265f * " + product + ')' : product);
        }
        return text;
    }

    [[nodiscard]] std::string callOf(const Node& node, const std::vector<std::string>& arrays,
                                     const std::string& out) const {
        const std::string& in = m_tensors[node.input];
        const Window& window = node.window;
        const std::string windows =
            fmt::format("{}, {}, (model_window){{{}, {}, {}, {}}}", out, shapeText(node.out), window.height,
                        window.width, window.stride, window.margin);
        const std::string weights =
            fmt::format("{}{}", fmt::join(arrays, ", "), arrays.size() == 1 ? ", 0" : "");
        if (node.seesAll()) {
            return fmt::format("model_{}({}, {}, {}, {}, {})",
                               node.kind == NodeKind::Dense ? "dense" : "radial", in, node.fanIn(), weights,
                               out, node.out.channels);
        }
        if (node.kind == NodeKind::Norm) {
            return fmt::format("model_normalize({}, {}, {}, {}, {})", in, shapeText(node.in), weights,
                               node.addend ? m_tensors[*node.addend] : "0", out);
        }
        return node.kind == NodeKind::Convolution
                   ? fmt::format("model_convolve({}, {}, {}, {})", in, shapeText(node.in), weights, windows)
                   : fmt::format("model_pool({}, {}, {}, {:d})", in, shapeText(node.in), windows,
                                 node.kind == NodeKind::AveragePool);
    }

    static std::string mapped(const std::string& from, const std::string& to, std::size_t count,
                              std::string_view formula) {
        return fmt::format("    for (long i = 0; i < {}; ++i) {{\n        const float x = {}[i];\n        "
                           "{}[i] = {};\n    }}\n",
                           count, from, to, formula);
    }

    std::string layers() {
        std::string text;
        for (std::size_t i = 0; i < m_model.nodes.size(); ++i) {
            const Node& node = m_model.nodes[i];
            if (node.kind == NodeKind::Dropout) {
                m_tensors.push_back(m_tensors[node.input]);
                continue;
            }
            std::vector<std::string> arrays;
            for (const NamedArray& array : m_model.arrays[i]) {
                arrays.push_back(addArray(array.name, m_model.valuesOf(array)));
            }
            const std::string& out =
                m_tensors.emplace_back(bufferFor(node.out.count(), lastUseOf(i + 1), i + 1));
            text += "    " + callOf(node, arrays, out) + ";\n";
            text += node.activation == Activation::Linear
                        ? ""
                        : mapped(out, out, node.out.count(), cFormulaOf(node.activation));
        }
        return text;
    }

    std::string answers() {
        const std::string& last = m_tensors.back();
        const std::size_t count = m_model.network.outputs();
        const Loss loss = m_model.network.loss;
        if (!m_model.encoding.classifies()) {
            std::vector<double> values(count);
            std::ranges::transform(m_model.encoding.targets, values.begin(), &Feature::deviation);
            addArray("deviations", values);
            std::ranges::transform(m_model.encoding.targets, values.begin(), &Feature::mean);
            addArray("means", values);
            return mapped(last, "output", count, "x * model_deviations[i] + model_means[i]");
        }
        const std::string answer = loss == Loss::CrossEntropy
                                       ? "expf(x - largest)"
                                       : (loss == Loss::BinaryCrossEntropy
                                              ? "1.0f / (1.0f + expf(-x))"
                                              : (loss == Loss::Perceptron ? "x > 0.0f ? 1.0f : 0.0f" : "x"));
        if (count == 1) {
            return mapped(last, "(output + 1)", 1, answer) + "    output[0] = 1.0f - output[1];\n";
        }
        return (loss == Loss::CrossEntropy
                    ? fmt::format("    const float largest = model_largest({}, MODEL_OUTPUTS);\n", last)
                    : "") +
               mapped(last, "output", count, "fmaxf(" + answer + ", 1e-30f)") +
               "    model_share_out(output, MODEL_OUTPUTS);\n";
    }

    std::string selfTest(const StoredCases& cases, std::size_t inputs) {
        addArray("test_answers", cases.answers);
        const std::string making =
            m_isTable
                ? fmt::format("const float *input = {} + test * MODEL_INPUTS;",
                              addArray("test_inputs", cases.inputs))
                : fmt::format("static float input[{}];\n        for (long i = 0; i < MODEL_INPUTS; ++i) {{\n "
                              "           input[i] = (float)({});\n        }}",
                              inputs, storedImageFormula);
        return fmt::format(R"(MODEL_API int model_self_test(void) {{
    static float output[MODEL_OUTPUTS];
    for (long test = 0; test < {}; ++test) {{
        {}
        model_predict(input, output);
        for (long i = 0; i < MODEL_OUTPUTS; ++i) {{
            const float answer = model_test_answers[test * MODEL_OUTPUTS + i];
            if (!(fabsf(output[i] - answer) <= {} + 1e-4f * fabsf(answer))) {{
                return 1;
            }}
        }}
    }}
    return 0;
}}
)",
                           cases.count, making,
                           m_model.encoding.classifies() ? "1e-3f" : "1e-3f * model_deviations[i]");
    }

    const PortableModel& m_model;
    bool m_isTable;

    std::string m_constants;
    std::size_t m_floats = 0;
    std::vector<std::string> m_tensors; ///< The buffer of each.
    std::vector<std::size_t> m_buffers; ///< Their sizes.
    std::vector<std::size_t> m_busyUntil;
};

} // namespace

std::string cHeaderOf(const PortableModel& model, Backend& backend) {
    constexpr std::uint64_t mostWeights = 20'000'000;
    if (model.network.weightCount() > mostWeights) {
        throw InputError("The format c holds at most 20 million weights, which is more than a "
                         "microcontroller does. Export onnx.");
    }
    return CWriter(model).write(storedCasesOf(model, backend));
}

} // namespace epochscope
