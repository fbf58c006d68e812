#include "engine/known_answers.h"

#include "engine/kernels.h"
#include "engine/model.h"
#include "network/initial_weights.h"
#include "network/layer_text.h"
#include "opencl/device_error.h"
#include "samples/random_samples.h"
#include "shared/random.h"

#include <fmt/core.h>

#include <cmath>

namespace epochscope {
namespace {

Fingerprint solve(const Kernels& kernels, const KnownAnswer& known) {
    Model model(kernels, kernels, known.network, known.settings, known.schedule);
    const auto before = initialWeights(known.network, known.settings.initialization, known.settings.seed);
    model.load({.weights = before});
    const DeviceSamples data(kernels.queue,
                             std::make_shared<Samples>(randomSamples(known.network, known.rows, 1)));
    double lossSum = 0;
    for (const Score& score : model.train(data, std::vector(known.steps, known.settings.rate))) {
        lossSum += score.loss();
    }
    return fingerprint(lossSum, before, model.weights());
}

std::vector<Layer> imageLayers() {
    auto layers = parseLayers("conv5x3,pool,dropout0.1,res18x2,avgpool", Activation::Tanh);
    layers.push_back({3, Activation::Linear});
    return layers;
}

} // namespace

const std::vector<KnownAnswer>& knownAnswers() {
    using enum Activation;
    // Between them: both schedules, a short batch, clipping, products small, deep and large, and images.
    static const std::vector<KnownAnswer> all{
        {{7, {{21, Tanh}, {18, Gelu}, {5, Linear}}, Loss::CrossEntropy, true},
         {.rate = 0.01, .batch = 19, .optimizer = Optimizer::Adam},
         Schedule::OneGroup,
         50,
         4,
         {6.515181, 0.6243721, 0.3268247}},
        {{70, {{1030, Sine}, {3, Sigmoid}}, Loss::Mse, false},
         {.rate = 0.5, .batch = 900, .optimizer = Optimizer::Nesterov, .clip = 0.01},
         Schedule::Launches,
         900,
         1,
         {0.09466668, 0.009499999, 0.01030545}},
        {{2 * 6 * 7, imageLayers(), Loss::CrossEntropy, true, 6, 7},
         {.rate = 0.1, .batch = 18, .optimizer = Optimizer::Sgd, .shift = 1},
         Schedule::Launches,
         18,
         2,
         {2.123825, 1.033159, 1.337659}},
    };
    return all;
}

Fingerprint fingerprint(double lossSum, const std::vector<float>& before, const std::vector<float>& after) {
    double squares = 0;
    double along = 0;
    for (unsigned i = 0; i < before.size(); ++i) {
        const double change = double{after[i]} - before[i];
        squares += change * change;
        along += (counter::scramble(i) & 1U) != 0 ? change : -change;
    }
    return {lossSum, std::sqrt(squares), along};
}

void checkKnownAnswers(const Kernels& kernels) {
    const double tolerance = kernels.variant.precision == Precision::Fp32
                                 ? 0.002
                                 : (kernels.variant.precision == Precision::Tf32 ? 0.05 : 0.15);
    for (const KnownAnswer& known : knownAnswers()) {
        if (known.network.inputShape().isImage() && !kernels.variant.hasImages) {
            continue;
        }
        const Fingerprint found = solve(kernels, known);
        for (std::size_t i = 0; i < found.size(); ++i) {
            const double scale = known.expected[std::min<std::size_t>(i, 1)];
            if (!(std::abs(found[i] - known.expected[i]) <= tolerance * scale)) {
                throw DeviceError(fmt::format("The self-test gave {:.5g} where {:.5g} is right.", found[i],
                                              known.expected[i]));
            }
        }
    }
}

} // namespace epochscope
