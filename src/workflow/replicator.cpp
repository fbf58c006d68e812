#include "workflow/replicator.h"

#include "training/baselines.h"

#include <fmt/format.h>

#include <ostream>

namespace epochscope {

Replicator::Replicator(Backend& backend, const Network& network, std::span<const float> weights)
    : m_backend(backend) {
    const auto layer = codeLayerOf(network);
    if (!layer) {
        throw InputError(
            "Only a replicator with a dense hidden layer has codes. Train one with the task replicate.");
    }
    // A norm after the narrow layer holds its activation.
    const unsigned size = network.layers[*layer].units;
    auto cut = network.layers.begin() + static_cast<std::ptrdiff_t>(*layer) + 1;
    cut += cut->kind == LayerKind::Norm ? 1 : 0;
    Network squeezer{network.inputs, {network.layers.begin(), cut}, Loss::Mse, false, network.height,
                     network.width};
    const auto firstHalf = weights.first(squeezer.weightCount());
    const auto secondHalf = weights.subspan(firstHalf.size());

    // A network ends in a dense layer, so one that changes nothing follows the code.
    squeezer.layers.push_back({size, Activation::Linear});
    std::vector own(firstHalf.begin(), firstHalf.end());
    own.resize(squeezer.weightCount());
    for (std::size_t unit = 0; unit < size; ++unit) {
        own[firstHalf.size() + unit * size + unit] = 1;
    }
    const TrainingSettings unused{.batch = 2, .precision = Precision::Fp32};
    m_squeezer = backend.createModel(squeezer, unused);
    m_squeezer->load({.weights = own});
    m_restorer = backend.createModel({size, {cut, network.layers.end()}, Loss::Mse, false}, unused);
    m_restorer->load({.weights = {secondHalf.begin(), secondHalf.end()}});
}

std::vector<float> Replicator::codesOf(const DeviceSamples& samples) {
    return m_squeezer->predict(samples);
}

std::vector<float> Replicator::restore(const std::vector<float>& code) {
    return m_restorer->predict(m_backend.upload(
        std::make_shared<Samples>(Samples{1, static_cast<unsigned>(code.size()), code, {}, 1, 0, 1, {}})));
}

void Replicator::writeCodes(const DeviceSamples& samples, std::ostream& out) {
    const unsigned size = m_squeezer->network().outputs();
    for (unsigned unit = 1; unit <= size; ++unit) {
        out << "code " << unit << (unit < size ? ',' : '\n');
    }
    forEachAnswer(*m_squeezer, samples,
                  [&](std::uint32_t, auto code) { out << fmt::format("{:.7g}\n", fmt::join(code, ",")); });
}

} // namespace epochscope
