#include "studio/picture_taker.h"

#include "studio/insight/looks.h"
#include "studio/layer_outline.h"

#include <cmath>

namespace epochscope::studio {
namespace {

constexpr std::size_t maxFitPoints = 1500;

std::uint64_t countOf(const std::vector<Shape>& shapes) {
    std::uint64_t values = 0;
    for (const Shape& shape : shapes) {
        values += shape.count();
    }
    return values;
}

} // namespace

PictureTaker::PictureTaker(Session& session)
    : m_run(session.run()), m_shapes(Outline(m_run.model().network()).shapes) {
    const Dataset& dataset = m_run.dataset();
    const DeviceSamples scored = m_run.validationPart().value_or(m_run.trainingPart());
    // A huge network gets a coarser picture, since nothing else can happen while it is taken.
    const std::uint64_t affordable =
        std::max<std::uint64_t>(maxLookWork / m_run.model().network().multiplyAdds(), 256);
    if (m_shapes[1].isImage() && countOf(m_shapes) <= maxFetched / 4) {
        m_image = m_run.trainingPart().part({dataset.split.training.front()});
    }
    if (InputPlane::suits(dataset.encoding)) {
        m_plane.emplace(dataset, affordable);
        m_samples =
            session.backend().upload(std::make_shared<Samples>(m_plane->grid(dataset.encoding.terms)));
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
    if (m_image) {
        addFeatureMaps(pictures, *m_image);
    }
    if (m_plane && m_samples) {
        addMaps(pictures, *m_plane, *m_samples);
        addBumps(pictures);
    } else if (m_samples) {
        addScores(pictures, *m_samples);
    }
    return pictures;
}

LayerPicture PictureTaker::pictureOf(std::size_t layer) const {
    const auto& nodes = m_run.model().nodes();
    const auto node = std::ranges::find(nodes, layer, &Node::layer);
    const Shape in = node->in;
    const unsigned units = node->out.channels;
    const bool seesPixels = layer == 0 && node->seesAll();
    const bool isWhole = in.isImage() && node->weightCount() <= maxFetched;
    const bool asImages = seesPixels && isWhole && in.channels == 1;

    LayerPicture picture{std::min(seesPixels ? in.count() : in.channels, picturedUnits),
                         std::min(units, picturedUnits),
                         node->fanIn(),
                         {},
                         {}};
    if (!node->isProduct()) {
        return picture;
    }
    const bool isFetched = node->weightCount() <= maxFetched;
    const auto weights = m_run.model().nodeWeights(static_cast<std::size_t>(node - nodes.begin()),
                                                   isFetched ? node->weightRows() : picture.inputs);
    // Summed so that a channel's many weights look as large as one of them.
    const unsigned summed = seesPixels || !isWhole ? 1 : node->fanIn() / in.channels;
    const bool isEditable = node->seesAll() && summed == 1 && isFetched &&
                            m_run.model().network().layers[layer].kind != LayerKind::Residual;
    for (std::size_t i = 0; i < picture.inputs; ++i) {
        // An image's first pixels are a blank corner, so those down its middle stand for it.
        const std::size_t input =
            asImages ? (2 * i + 1) * in.height / (2 * picture.inputs) * in.width + in.width / 2 : i;
        if (isEditable) {
            picture.places.push_back(node->weightAt(input));
        }
        for (unsigned unit = 0; unit < picture.units; ++unit) {
            float sum = 0;
            for (std::size_t tap = 0; tap < summed; ++tap) {
                sum += weights[(tap * in.channels + input) * units + unit];
            }
            picture.weights.push_back(sum / std::sqrt(static_cast<float>(summed)));
        }
    }
    if (isEditable && node->hasBias) {
        picture.places.push_back(node->weightAt(node->fanIn()));
        picture.biases.assign(weights.end() - units, weights.end() - units + picture.units);
    }
    for (unsigned unit = 0; asImages && unit < picture.units; ++unit) {
        picture.maps.push_back(channelOf(weights, in.width, in.height, units, unit, 1));
    }
    return picture;
}

void PictureTaker::addFeatureMaps(Pictures& pictures, const DeviceSamples& image) const {
    const auto outputs = m_run.model().activations(image);
    for (std::size_t layer = 0; m_shapes[layer + 1].isImage(); ++layer) {
        const Shape shape = m_shapes[layer + 1];
        for (unsigned channel = 0; channel < pictures.layers[layer].units && shape.height > 1; ++channel) {
            pictures.layers[layer].maps.push_back(
                channelOf(outputs[layer], shape.width, shape.height, shape.channels, channel, 1));
        }
    }
}

void PictureTaker::addMaps(Pictures& pictures, const InputPlane& plane, const DeviceSamples& grid) const {
    const auto& layers = m_run.model().network().layers;
    auto outputs = countOf(m_shapes) * grid.count() <= maxFetched
                       ? m_run.model().activations(grid)
                       : std::vector<std::vector<float>>{m_run.model().predict(grid)};
    const std::size_t first = layers.size() - outputs.size();
    for (std::size_t layer = first; layer < layers.size(); ++layer) {
        for (unsigned unit = 0; unit < pictures.layers[layer].units; ++unit) {
            pictures.layers[layer].maps.push_back(channelOf(outputs[layer - first], plane.columns, plane.rows,
                                                            m_shapes[layer + 1].channels, unit,
                                                            plane.columns >= 64 ? 3 : 1));
        }
    }
    pictures.answers = {plane.columns, plane.rows, layers.back().units, std::move(outputs.back())};
}

void PictureTaker::addBumps(Pictures& pictures) const {
    constexpr unsigned mostBumps = 200;
    const Node& first = m_run.model().nodes().front();
    if (first.kind != NodeKind::Radial || !m_run.dataset().encoding.terms.empty()) {
        return;
    }
    const auto weights = m_run.model().nodeWeights(0, first.weightRows());
    for (unsigned unit = 0; unit < std::min(first.out.channels, mostBumps); ++unit) {
        pictures.bumps.push_back({weights[unit], weights[first.weightAt(first.fanIn() - 1, unit)],
                                  std::exp(weights[first.weightAt(first.fanIn(), unit)])});
    }
}

void PictureTaker::addScores(Pictures& pictures, const DeviceSamples& scored) const {
    const Encoding& encoding = m_run.dataset().encoding;
    if (encoding.classifies()) {
        pictures.confusion = std::make_shared<const Confusion>(confusionOn(m_run, scored));
        return;
    }
    const auto answers = m_run.model().predict(scored);
    const std::size_t targets = encoding.targets.size();
    for (std::size_t i = 0; i < scored.count(); ++i) {
        // A replicator's outputs are all alike, so each sample shows another.
        const auto shown = static_cast<unsigned>(encoding.replicates ? i * 7919 % targets : 0);
        pictures.fit.emplace_back(scored.samples().target(scored.rows()[i], shown),
                                  answers[i * targets + shown]);
    }
}

} // namespace epochscope::studio
