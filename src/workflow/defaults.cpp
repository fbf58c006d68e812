#include "workflow/defaults.h"

#include "engine/model.h"
#include "workflow/data_loading.h"

#include <algorithm>

namespace epochscope {

double defaultRate(Optimizer optimizer) {
    return optimizer == Optimizer::Sgd || optimizer == Optimizer::Nesterov ? 0.02 : 0.002;
}

Loss defaultLoss(bool classifies) {
    return classifies ? Loss::CrossEntropy : Loss::Mse;
}

Activation defaultOutput(Loss loss, bool classifies) {
    return classifies && !takesLogits(loss) ? Activation::Sigmoid : Activation::Linear;
}

Design designFor(const DataSource& source, const Dataset& dataset, const Json& wanted) {
    const Encoding& encoding = dataset.encoding;
    const auto rows = static_cast<std::uint32_t>(dataset.split.training.size());
    Design design;
    design.title = source.source == Source::File ? dataName(source) : describe(source.source).label;
    design.hidden =
        encoding.inputCount() > 100 ? std::vector<Layer>{{256}, {128}} : std::vector<Layer>{{64}, {64}};
    TrainingSettings& training = design.training;
    training.batch = rows > 20'000 ? 128 : 32;
    training.schedule = RateSchedule::Cosine;
    training.loss = defaultLoss(encoding.classifies());
    applyJson(wanted, design);

    // Enough epochs to see about half a million samples, and on a tiny set to take 500 steps.
    const auto fewestEpochs = static_cast<unsigned>(500 / stepsPerEpoch(rows, training.batch));
    training.epochs = std::max(std::clamp(500'000 / rows, 10U, 100U), fewestEpochs);
    training.rate = defaultRate(training.optimizer);
    training.l2 = training.optimizer == Optimizer::AdamW ? 0.01 : 0;
    design.output = defaultOutput(training.loss, encoding.classifies());
    applyJson(wanted, design);
    design.data = source;
    return design;
}

Network networkOf(const Design& design, const Encoding& encoding) {
    const Shape input = encoding.inputShape();
    Network network{input.count(),         design.hidden, design.training.loss,
                    encoding.classifies(), input.height,  input.width};
    const bool yesOrNo = encoding.classes.size() == 2 && network.loss == Loss::BinaryCrossEntropy;
    const std::size_t outputs =
        yesOrNo ? 1 : (encoding.classifies() ? encoding.classes.size() : encoding.targets.size());
    network.layers.push_back({static_cast<unsigned>(outputs), design.output});
    return network;
}

} // namespace epochscope
