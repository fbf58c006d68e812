#include "training/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope {

void Tally::add(const Samples& samples, std::uint32_t row, std::span<const float> answers) {
    ++m_rows;
    if (m_encoding.classifies()) {
        m_right += classOf(answers) == static_cast<unsigned>(samples.target(row)) ? 1 : 0;
        return;
    }
    const double share = 1 / m_rows;
    for (unsigned i = 0; i < m_targets.size(); ++i) {
        Sums& sums = m_targets[i];
        const double truth = samples.target(row, i);
        const double distance = truth - sums.mean;
        sums.errors += std::abs(answers[i] - truth);
        sums.squaredErrors += (answers[i] - truth) * (answers[i] - truth);
        sums.mean += distance * share;
        sums.spread += distance * (truth - sums.mean);
    }
}

Metrics Tally::metrics() const {
    Metrics metrics;
    if (m_encoding.classifies()) {
        metrics.accuracy = m_right / m_rows;
        return metrics;
    }
    const double share = 1 / static_cast<double>(m_targets.size());
    // An image's corner may hardly ever vary, so its pixels share one spread.
    const bool pools = m_encoding.replicates && !m_encoding.imageShape.empty();
    const double pooled = share * std::transform_reduce(m_targets.begin(), m_targets.end(), 0.0, std::plus{},
                                                        std::mem_fn(&Sums::spread));
    double absolute = 0;
    double rootSquared = 0;
    double explained = 0;
    double relative = 0;
    for (std::size_t i = 0; i < m_targets.size(); ++i) {
        const Sums& sums = m_targets[i];
        const double spread = pools ? pooled : sums.spread;
        absolute += share * sums.errors / m_rows * m_encoding.targets[i].deviation;
        rootSquared += share * std::sqrt(sums.squaredErrors / m_rows) * m_encoding.targets[i].deviation;
        explained += share * (1 - sums.squaredErrors / spread);
        relative += share * sums.errors / std::sqrt(spread * m_rows);
    }
    metrics.meanAbsoluteError = absolute;
    metrics.rootMeanSquaredError = rootSquared;
    if (std::isfinite(explained)) {
        metrics.rSquared = explained;
        metrics.errorOverDeviation = relative;
    }
    return metrics;
}

void forEachAnswer(Model& model, const DeviceSamples& data,
                   const std::function<void(std::uint32_t, std::span<const float>)>& take) {
    const std::size_t outputs = model.network().outputs();
    const std::size_t most = std::max<std::size_t>((1U << 22U) / outputs, 1);
    for (std::size_t first = 0; first < data.count(); first += most) {
        const auto rows = std::span(data.rows()).subspan(first, std::min(most, data.count() - first));
        const auto answers =
            model.predict(rows.size() == data.count() ? data : data.part({rows.begin(), rows.end()}));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            take(rows[i], std::span(answers).subspan(i * outputs, outputs));
        }
    }
}

Metrics measureMetrics(Model& model, const DeviceSamples& data, const Encoding& encoding) {
    const Score score = model.evaluate(data);
    Metrics metrics;
    if (encoding.classifies()) {
        metrics.accuracy = score.measure();
    } else {
        Tally tally(encoding);
        forEachAnswer(model, data,
                      [&](std::uint32_t row, auto answers) { tally.add(data.samples(), row, answers); });
        metrics = tally.metrics();
    }
    metrics.loss = score.loss();
    return metrics;
}

double measureScale(const Encoding& encoding) {
    const bool hasOneUnit = encoding.targets.size() == 1 || !encoding.imageShape.empty();
    return encoding.classifies() ? 100 : (hasOneUnit ? encoding.targets[0].deviation : 1);
}

bool isMeasureRelative(const Encoding& encoding) {
    return !encoding.classifies() && measureScale(encoding) == 1 && encoding.targets.front().deviation != 1;
}

unsigned classOf(std::span<const float> answers) {
    return static_cast<unsigned>(answers.size() == 1 ? (answers[0] > 0.5F ? 1 : 0)
                                                     : std::ranges::max_element(answers) - answers.begin());
}

std::vector<double> probabilitiesOf(std::span<const float> answers) {
    if (answers.size() == 1) {
        return {1.0 - answers[0], answers[0]};
    }
    std::vector<double> probabilities;
    for (const float answer : answers) {
        probabilities.push_back(std::max(answer, 0.0F));
    }
    const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
    for (double& probability : probabilities) {
        probability = total == 0 ? 1 / static_cast<double>(answers.size()) : probability / total;
    }
    return probabilities;
}

} // namespace epochscope
