#include "studio/insight/looks.h"
#include "studio/picture_taker.h"
#include "training/metrics.h"

#include <algorithm>
#include <cmath>

namespace epochscope::studio {
namespace {

/// How far the network leans to one output. Odds still move where a probability is all but 1.
double leaningOf(std::span<const float> answers, unsigned leader, bool classifies) {
    if (!classifies) {
        return answers.front();
    }
    auto probabilities = probabilitiesOf(answers);
    const double own = std::exchange(probabilities[leader], 0);
    return std::log(own + 1e-30) - std::log(std::ranges::max(probabilities) + 1e-30);
}

} // namespace

ImageStudy studyImage(Backend& backend, Model& model, const Samples& image) {
    const Shape shape = model.network().inputShape();
    // Each square that is covered costs a prediction, and the picture must keep up with a pen.
    const double affordable =
        std::sqrt(maxLookWork / 8.0 / static_cast<double>(model.network().multiplyAdds()));
    const unsigned cells =
        std::min({std::clamp(static_cast<unsigned>(affordable), 5U, 14U), shape.width, shape.height});
    auto covered = std::make_shared<Samples>();
    covered->rows = cells * cells + 1;
    covered->width = image.width;
    std::vector<float> pixels(image.width);
    for (unsigned i = 0; i < image.width; ++i) {
        pixels[i] = image.input(0, i);
    }
    // The commonest shade is likely the ground, so covering with it rubs out and adds nothing.
    std::vector<float> sorted = pixels;
    std::ranges::sort(sorted);
    const float ground =
        sorted[sorted.size() / 3] == sorted.front() ? sorted.front() : sorted[sorted.size() / 2];
    covered->floats = pixels;
    for (unsigned cell = 0; cell < cells * cells; ++cell) {
        const auto covers = [&](unsigned place, unsigned length, unsigned index) {
            return std::abs((place + 0.5) * cells / length - (index + 0.5)) <= 1;
        };
        for (unsigned i = 0; i < image.width; ++i) {
            const unsigned pixel = i / shape.channels;
            const bool isUnder = covers(pixel % shape.width, shape.width, cell % cells) &&
                                 covers(pixel / shape.width, shape.height, cell / cells);
            covered->floats.push_back(isUnder ? ground : pixels[i]);
        }
    }
    const auto answers = model.predict(backend.upload(covered));
    const std::size_t outputs = model.network().outputs();
    ImageStudy study{{answers.begin(), answers.begin() + static_cast<std::ptrdiff_t>(outputs)},
                     {cells, cells, 1, {}}};
    const auto leaningAt = [&](std::size_t row) {
        return leaningOf(std::span(answers).subspan(row * outputs, outputs), classOf(study.answers),
                         model.network().classifies);
    };
    for (unsigned cell = 0; cell < cells * cells; ++cell) {
        study.relevance.values.push_back(static_cast<float>(leaningAt(0) - leaningAt(cell + 1)));
    }
    return study;
}

FeatureMaps mapFeatures(Model& model, const DeviceSamples& image, std::size_t layer) {
    constexpr unsigned mostMaps = 64;
    const auto& nodes = model.nodes();
    const auto first = std::ranges::find(nodes, layer, &Node::layer);
    const Shape shape = (std::ranges::upper_bound(nodes, layer, {}, &Node::layer) - 1)->out;
    FeatureMaps maps{layer, filtersOf(model, *first), {}};
    const auto outputs =
        shape.isImage() ? std::move(model.activations(image).at(layer)) : std::vector<float>();
    for (unsigned channel = 0; shape.isImage() && channel < std::min(shape.channels, mostMaps); ++channel) {
        maps.outputs.push_back(channelOf(outputs, shape.width, shape.height, shape.channels, channel));
    }
    return maps;
}

std::vector<Mistake> findMistakes(const Run& run) {
    constexpr std::size_t mostMistakes = 40;
    auto mistakes = confusionOn(run, affordableSamples(run, 6000, false)).answers;
    std::erase_if(mistakes, [](const Mistake& mistake) {
        return mistake.answer == mistake.truth || mistake.sureness == 0;
    });
    std::ranges::stable_sort(mistakes, std::greater{}, &Mistake::sureness);
    mistakes.resize(std::min(mistakes.size(), mostMistakes));
    return mistakes;
}

} // namespace epochscope::studio
