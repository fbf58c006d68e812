#include "workflow/defaults.h"

#include "engine/model.h"
#include "network/layer_text.h"
#include "workflow/data_loading.h"

#include <fmt/core.h>

#include <algorithm>

namespace epochscope {
namespace {

std::vector<Layer> layersFor(const Encoding& encoding, std::uint32_t rows) {
    const Shape input = encoding.inputShape();
    if (encoding.replicates) {
        const unsigned wide = input.count() < 32 ? 64 : 256;
        return {{wide, Activation::Gelu},
                {std::clamp(input.count() / 4, 1U, 32U), Activation::Gelu},
                {wide, Activation::Gelu}};
    }
    if (!input.isImage() || std::min(input.height, input.width) < 8) {
        return parseLayers(rows < 100 ? "64,64" : "256,256", Activation::Gelu);
    }
    // Each stage halves the image, down to a few pixels a side.
    std::string text;
    unsigned filters = 16;
    for (unsigned side = std::min(input.height, input.width); side >= 6;
         side /= 2, filters = std::min(2 * filters, 128U)) {
        text += fmt::format("conv{}x3,{}pool,", filters, text.empty() ? "" : "norm,");
    }
    return parseLayers(text + "dropout0.2,128,dropout0.2", Activation::Relu);
}

/// About half a million samples, but on a tiny set 500 steps. A network that was chosen for the data
/// gets as many as two cores manage in about half a minute, or for images in two.
unsigned epochsFor(const Network& network, std::uint32_t rows, unsigned batch, bool isChosen) {
    const auto fewest = static_cast<unsigned>(500 / stepsPerEpoch(rows, batch));
    if (!isChosen) {
        return std::max(std::clamp(500'000 / rows, 10U, 100U), fewest);
    }
    const bool isImage = network.inputShape().isImage();
    const double affordable = (isImage ? 1.5e12 : 3e11) / static_cast<double>(network.multiplyAdds()) / rows;
    // A smooth function keeps getting closer for many more steps than a small table has in 300 epochs.
    const double forSmooth =
        network.classifies ? 0 : 30'000.0 / static_cast<double>(stepsPerEpoch(rows, batch));
    const double most = isImage ? 100 : std::clamp(std::round(forSmooth / 100) * 100, 300.0, 1000.0);
    return std::max(static_cast<unsigned>(std::clamp(affordable, 5.0, most)), fewest);
}

} // namespace

Loss defaultLoss(bool classifies) {
    return classifies ? Loss::CrossEntropy : Loss::Mse;
}

Activation defaultOutput(Loss loss, bool classifies) {
    return classifies && !takesLogits(loss) ? Activation::Sigmoid : Activation::Linear;
}

Design designFor(const DataSource& source, const Dataset& dataset, const Json& wanted) {
    const Encoding& encoding = dataset.encoding;
    const auto rows = static_cast<std::uint32_t>(dataset.split.training.size());
    const bool isOwn = source.source == Source::File;
    const bool replicatesPixels = encoding.replicates && !dataset.samples->bytes.empty();
    Design design;
    design.title = isOwn ? dataName(source) : describe(source.source).label;
    design.hidden = isOwn || encoding.replicates
                        ? layersFor(encoding, rows)
                        : parseLayers(encoding.inputCount() > 100 ? "256,128" : "64,64", Activation::Relu);
    TrainingSettings& training = design.training;
    training.batch = rows > 5000 ? (encoding.replicates ? 64 : 128) : 32;
    training.schedule = RateSchedule::Cosine;
    training.loss = replicatesPixels ? Loss::Huber : defaultLoss(encoding.classifies());
    training.keep = isOwn ? Keep::Best : Keep::Last;
    const bool isChosen = isOwn && !encoding.replicates && !wanted.contains("layers");
    const Shape input = encoding.inputShape();
    if (isChosen) {
        training.optimizer = Optimizer::AdamW;
        training.shift = input.isImage() ? std::min(encoding.imageShape[0], encoding.imageShape[1]) / 16 : 0;
    }
    if (wanted.contains("layers") && !encoding.replicates) {
        setActivations(design.hidden, Activation::Relu);
    }
    applyJson(wanted, design);
    training.epochs = epochsFor(networkOf(design, encoding), rows, training.batch, isChosen);
    training.rate = defaultRate(training.optimizer);
    // A chosen network is large for most tables, and strong decay keeps it from learning their noise.
    const double decay = isChosen && !input.isImage() ? 0.3 : 0.01;
    training.l2 = training.optimizer == Optimizer::AdamW ? decay : 0;
    design.output =
        replicatesPixels ? Activation::Sigmoid : defaultOutput(training.loss, encoding.classifies());
    applyJson(wanted, design);
    design.data = source;
    if (design.lesson && !design.lesson->helps) {
        training.keep = Keep::Last;
    }
    return design;
}

Network networkOf(const Design& design, const Encoding& encoding) {
    const Shape input = encoding.inputShape();
    Network network{input.count(), design.hidden, design.training.loss, encoding.classifies(),
                    input.height,  input.width,   encoding.replicates};
    const bool yesOrNo = encoding.classes.size() == 2 &&
                         (network.loss == Loss::BinaryCrossEntropy || network.loss == Loss::Perceptron);
    const std::size_t outputs =
        yesOrNo ? 1 : (encoding.classifies() ? encoding.classes.size() : encoding.targets.size());
    network.layers.push_back({static_cast<unsigned>(outputs), design.output});
    return network;
}

} // namespace epochscope
