#include "studio/picture_taker.h"

namespace epochscope::studio {
namespace {

/// Pictures never fetch more floats than this for one layer.
constexpr std::uint64_t maxFetched = 1U << 21U;
constexpr std::size_t maxFitPoints = 1500;

/// One of the `channels` values of every `stride`-th cell in each direction.
Map channelOf(const std::vector<float>& values, unsigned columns, unsigned rows, unsigned channels,
              unsigned channel, unsigned stride) {
    Map map{(columns + stride - 1) / stride, (rows + stride - 1) / stride, 1, {}};
    for (std::size_t row = 0; row < rows; row += stride) {
        for (std::size_t column = 0; column < columns; column += stride) {
            map.values.push_back(values[(row * columns + column) * channels + channel]);
        }
    }
    return map;
}

} // namespace

PictureTaker::PictureTaker(Session& session) : m_run(session.run()) {
    const Dataset& dataset = m_run.dataset();
    const DeviceSamples scored = m_run.validationPart().value_or(m_run.trainingPart());
    // A huge network gets a coarser picture, since nothing else can happen while it is taken.
    constexpr std::uint64_t multiplyAdds = 2'000'000'000;
    const std::uint64_t affordable =
        std::max<std::uint64_t>(multiplyAdds / m_run.model().network().weightCount(), 256);
    if (InputPlane::suits(dataset.encoding)) {
        m_plane.emplace(*dataset.samples, affordable);
        m_samples = session.backend().upload(std::make_shared<Samples>(m_plane->grid()));
    } else if (!dataset.encoding.classifies()) {
        m_samples = scored.part(spreadOf(scored.rows(), std::min<std::size_t>(maxFitPoints, affordable)));
    } else if (dataset.encoding.classes.size() <= maxConfusionClasses) {
        m_samples = scored.part(spreadOf(scored.rows(), affordable));
    }
}

Pictures PictureTaker::take() {
    Pictures pictures;
    for (std::size_t layer = 0; layer < m_run.model().network().layers.size(); ++layer) {
        pictures.layers.push_back(pictureOf(layer));
    }
    if (m_plane && m_samples) {
        addMaps(pictures, *m_plane, *m_samples);
    } else if (m_samples) {
        addScores(pictures, *m_samples);
    }
    return pictures;
}

LayerPicture PictureTaker::pictureOf(std::size_t layer) const {
    const Network& network = m_run.model().network();
    const unsigned inputs = network.inputsOf(layer);
    const unsigned units = network.layers[layer].units;
    const auto& shape = m_run.dataset().encoding.imageShape;
    const bool asImages = layer == 0 && shape.size() == 2 && network.weightsOf(0) <= maxFetched;

    LayerPicture picture{std::min(inputs, picturedUnits), std::min(units, picturedUnits), {}, {}};
    const auto weights = m_run.model().layerWeights(layer, asImages ? inputs : picture.inputs);
    for (std::size_t i = 0; i < picture.inputs; ++i) {
        // An image's first pixels are a blank corner, so those down its middle stand for it.
        const std::size_t input =
            asImages ? (2 * i + 1) * shape[0] / (2 * picture.inputs) * shape[1] + shape[1] / 2 : i;
        picture.weights.insert(picture.weights.end(), &weights[input * units],
                               &weights[input * units] + picture.units);
    }
    for (unsigned unit = 0; asImages && unit < picture.units; ++unit) {
        picture.maps.push_back(channelOf(weights, shape[1], shape[0], units, unit, 1));
    }
    return picture;
}

void PictureTaker::addMaps(Pictures& pictures, const InputPlane& plane, const DeviceSamples& grid) const {
    const auto& layers = m_run.model().network().layers;
    std::uint64_t neurons = 0;
    for (const Layer& layer : layers) {
        neurons += layer.units;
    }
    auto outputs = neurons * grid.count() <= maxFetched
                       ? m_run.model().activations(grid)
                       : std::vector<std::vector<float>>{m_run.model().predict(grid)};
    const std::size_t first = layers.size() - outputs.size();
    for (std::size_t layer = first; layer < layers.size(); ++layer) {
        for (unsigned unit = 0; unit < pictures.layers[layer].units; ++unit) {
            pictures.layers[layer].maps.push_back(channelOf(outputs[layer - first], plane.columns, plane.rows,
                                                            layers[layer].units, unit,
                                                            plane.columns >= 64 ? 3 : 1));
        }
    }
    pictures.answers = {plane.columns, plane.rows, layers.back().units, std::move(outputs.back())};
}

void PictureTaker::addScores(Pictures& pictures, const DeviceSamples& scored) const {
    const Encoding& encoding = m_run.dataset().encoding;
    if (encoding.classifies()) {
        pictures.confusion = confusionMatrix(m_run.model(), scored, encoding.classes.size());
        return;
    }
    const auto answers = m_run.model().predict(scored);
    const std::size_t targets = encoding.targets.size();
    for (std::size_t i = 0; i < scored.count(); ++i) {
        pictures.fit.emplace_back(scored.samples().targets[scored.rows()[i] * targets], answers[i * targets]);
    }
}

} // namespace epochscope::studio
