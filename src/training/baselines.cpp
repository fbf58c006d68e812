#include "training/baselines.h"

#include "training/rate_schedule.h"

#include <algorithm>
#include <cmath>

namespace epochscope {

std::vector<float> plainAnswer(const Dataset& dataset) {
    const Encoding& encoding = dataset.encoding;
    const Rows rows = spreadOf(dataset.split.training, encoding.replicates ? 4000 : SIZE_MAX);
    std::vector<double> sums(encoding.classifies() ? encoding.classes.size() : encoding.targets.size());
    for (const std::uint32_t row : rows) {
        if (encoding.classifies()) {
            ++sums[static_cast<std::size_t>(dataset.samples->target(row))];
            continue;
        }
        for (unsigned i = 0; i < sums.size(); ++i) {
            sums[i] += dataset.samples->target(row, i);
        }
    }
    std::vector<float> answer(sums.size());
    std::ranges::transform(sums, answer.begin(), [&](double sum) {
        return static_cast<float>(sum / static_cast<double>(rows.size()));
    });
    return answer;
}

Baseline plainBaseline(const Dataset& dataset) {
    const auto answer = plainAnswer(dataset);
    Tally tally(dataset.encoding);
    for (const std::uint32_t row : judgedRows(dataset)) {
        tally.add(*dataset.samples, row, answer);
    }
    return {dataset.encoding.classifies() ? "the commonest class" : "the mean", tally.metrics()};
}

TrainingSettings linearSettings(const Run& run) {
    const Network& network = run.model().network();
    const std::uint32_t rows = run.trainingPart().count();
    const unsigned batch = std::clamp(rows / 100, 32U, 1024U);
    const double affordable = std::min(3000.0 / static_cast<double>(stepsPerEpoch(rows, batch)),
                                       3e9 / rows / network.inputs / network.outputs());
    return {.rate = std::min(0.1 / std::sqrt(network.inputs), 0.05),
            .batch = batch,
            .epochs = static_cast<unsigned>(std::clamp(affordable, 1.0, 300.0)),
            .optimizer = Optimizer::AdamW,
            .schedule = RateSchedule::Cosine,
            .loss = network.classifies ? Loss::CrossEntropy : Loss::Mse,
            .l2 = 0.01,
            .precision = Precision::Fp32,
            .keep = Keep::Last};
}

Baseline linearBaseline(Backend& backend, const Run& run) {
    const Encoding& encoding = run.dataset().encoding;
    const TrainingSettings settings = linearSettings(run);
    Network network = run.model().network();
    network.layers = {
        {static_cast<unsigned>(encoding.classifies() ? encoding.classes.size() : encoding.targets.size()),
         Activation::Linear}};
    network.loss = settings.loss;
    // Bare steps, since a Run would also score every epoch.
    const auto model = backend.createModel(network, settings);
    const std::uint64_t total = stepsPerEpoch(run.trainingPart().count(), settings.batch) * settings.epochs;
    constexpr std::size_t stepsInBurst = 100;
    for (std::vector<double> rates; model->step() < total; rates.clear()) {
        while (rates.size() < stepsInBurst && model->step() + rates.size() < total) {
            rates.push_back(rateAt(settings, model->step() + rates.size(), total));
        }
        model->train(run.trainingPart(), rates);
    }
    return {"a linear model",
            measureMetrics(*model, run.validationPart().value_or(run.trainingPart()), encoding)};
}

std::vector<Baseline> baselinesOf(Backend& backend, const Run& run) {
    const Network& network = run.model().network();
    std::vector baselines{plainBaseline(run.dataset())};
    if (!network.replicates) {
        baselines.push_back(linearBaseline(backend, run));
    } else if (const auto layer = codeLayerOf(network)) {
        if (const auto components = principalComponents(run.dataset(), network.layers[*layer].units)) {
            baselines.push_back(*components);
        }
    }
    return baselines;
}

std::optional<std::size_t> codeLayerOf(const Network& network) {
    std::optional<std::size_t> code;
    for (std::size_t i = 0; network.replicates && i + 1 < network.layers.size(); ++i) {
        const Layer& layer = network.layers[i];
        code =
            layer.kind == LayerKind::Dense && (!code || layer.units < network.layers[*code].units) ? i : code;
    }
    return code;
}

} // namespace epochscope
