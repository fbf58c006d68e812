#include "epochscope/epochscope.h"
#include "network/finite.h"
#include "training/metrics.h"
#include "training/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

/// Adds a column for each of a sample's `width` values.
void addColumns(Table& table, const std::vector<float>& values, unsigned width, const char* what) {
    const std::size_t rows = values.size() / width;
    if (rows == 0 || rows > maxRows || values.size() % width != 0 ||
        (!table.columns.empty() && rows != table.rows())) {
        throw InputError(
            fmt::format("There are {} {}s, but each sample needs {}.", values.size(), what, width));
    }
    if (!allFinite(values)) {
        throw InputError(fmt::format("Some {}s are not finite numbers.", what));
    }
    while (table.rows() < rows) {
        table.lines.push_back(table.rows() + 1);
    }
    for (unsigned i = 0; i < width; ++i) {
        Column& column = table.columns.emplace_back();
        column.name = fmt::format("{} {}", what, i + 1);
        for (std::size_t row = 0; row < rows; ++row) {
            column.append({}, values[row * width + i]);
        }
    }
}

Encoding encodingFor(const Table& table, const Network& network) {
    Encoding encoding;
    encoding.tableColumns = static_cast<unsigned>(table.columns.size());
    Samples counted;
    counted.rows = table.rows();
    for (unsigned i = 0; i < encoding.tableColumns; ++i) {
        ColumnFacts facts;
        facts.name = table.columns[i].name;
        (i < network.inputs ? encoding.inputs : encoding.targets)
            .push_back(fitFeature(table, i, facts, counted.allRows(), 1));
    }
    for (unsigned label = 0; network.classifies && label < network.outputs(); ++label) {
        encoding.classes.push_back(std::to_string(label));
    }
    return encoding;
}

} // namespace

struct NeuralNetwork::State {
    Backend backend;
    Network network;
    TrainingSettings settings;
    std::optional<Run> run = {};
};

NeuralNetwork::NeuralNetwork(const std::vector<unsigned>& sizes, const Options& options) {
    if (sizes.size() < 2) {
        throw InputError("A network needs two sizes at least: those of its inputs and its outputs.");
    }
    Network network{
        sizes.front(), {}, options.classifies ? Loss::CrossEntropy : Loss::Mse, options.classifies};
    for (const unsigned units : std::span(sizes).subspan(1)) {
        network.layers.push_back({units, parseChoice<Activation>(options.activation, "activation")});
    }
    network.layers.back().activation = Activation::Linear;
    validate(network);
    const TrainingSettings settings{.rate = options.rate,
                                    .batch = options.batch,
                                    .optimizer = parseChoice<Optimizer>(options.optimizer, "optimizer"),
                                    .schedule = RateSchedule::Cosine,
                                    .loss = network.loss,
                                    .seed = options.seed};
    validateSettings(settings);
    const auto devices = listDevices();
    m_state = std::make_unique<State>(
        State{Backend(devices[chooseDevice(devices, options.device)]), network, settings});
}

NeuralNetwork::NeuralNetwork(NeuralNetwork&&) noexcept = default;
NeuralNetwork& NeuralNetwork::operator=(NeuralNetwork&&) noexcept = default;
NeuralNetwork::~NeuralNetwork() = default;

double NeuralNetwork::train(const std::vector<float>& inputs, const std::vector<float>& targets,
                            unsigned epochs) {
    auto& [backend, network, settings, last] = *m_state;
    Table table;
    addColumns(table, inputs, network.inputs, "input");
    addColumns(table, targets, network.classifies ? 1 : network.outputs(), "target");
    const auto isClass = [classes = static_cast<float>(network.outputs())](float label) {
        return label >= 0 && label < classes && label == std::floor(label);
    };
    if (network.classifies && !std::ranges::all_of(targets, isClass)) {
        throw InputError(
            fmt::format("Each target must be a class number from 0 to {}.", network.outputs() - 1));
    }
    const auto dataset = std::make_shared<Dataset>();
    dataset->encoding = last ? last->dataset().encoding : encodingFor(table, network);
    setSamples(*dataset, encode(table, dataset->encoding, Targets::Wanted).samples, {});
    dataset->split.training = dataset->samples->allRows();
    settings.epochs = epochs;
    Run run(backend, dataset, network, settings, last ? last->model().weights() : std::vector<float>());
    while (!run.isOver()) {
        run.advance();
    }
    if (run.diverged()) {
        throw std::runtime_error(run.failure());
    }
    return last.emplace(std::move(run)).history().points.back().training.loss;
}

std::vector<float> NeuralNetwork::predict(const std::vector<float>& inputs) {
    auto& [backend, network, settings, run] = *m_state;
    if (!run) {
        throw InputError("The network has not been trained yet.");
    }
    Table table;
    addColumns(table, inputs, network.inputs, "input");
    const Encoding& encoding = run->dataset().encoding;
    auto answers = run->model().predict(
        backend.upload(std::make_shared<Samples>(encode(table, encoding, Targets::Skipped).samples)));
    for (std::size_t i = 0; !network.classifies && i < answers.size(); ++i) {
        answers[i] = static_cast<float>(encoding.targets[i % encoding.targets.size()].decode(answers[i]));
    }
    return answers;
}

std::string NeuralNetwork::deviceName() const {
    return m_state->backend.device().name;
}

} // namespace epochscope
