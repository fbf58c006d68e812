#include "engine/engine_fixture.h"

#include "engine/kernels.h"
#include "network/initial_weights.h"
#include "network/json.h"
#include "network/layer_text.h"
#include "reference/reference_model.h"
#include "samples/random_samples.h"
#include "support/test_device.h"

#include <cmath>
#include <map>

namespace epochscope::test {
namespace {

const std::shared_ptr<const opencl::Queue>& queue() {
    // Never destroyed, since the driver may be gone by the time statics are.
    static const auto* shared =
        new std::shared_ptr<const opencl::Queue>(std::make_shared<opencl::Queue>(device()));
    return *shared;
}

const Kernels& kernelsOf(const Body& body) {
    static auto* built = new std::map<std::string, Kernels>;
    Variant variant = body.variant;
    variant.hasImages = true;
    variant.hasPtx = variant.hasPtx && device().hasTensorCores;
    return built->try_emplace(body.name, queue(), variant, userProgramCache()).first->second;
}

/// Biases start at zero, which would hide mistakes in their use.
std::vector<float> startingWeights(const Problem& problem) {
    auto weights = initialWeights(problem.network, problem.settings.initialization, problem.settings.seed);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] = weights[i] == 0 ? 0.2F * std::sin(static_cast<float>(i + 1)) : weights[i];
    }
    return weights;
}

/// Each layer's change must be the reference's, to within `tolerance` of its length.
void expectSameChange(const Network& network, const std::vector<float>& start,
                      const std::vector<float>& found, const std::vector<double>& expected,
                      double tolerance) {
    for (const Node& node : nodesOf(network)) {
        double error = 0;
        double change = 0;
        double size = 0;
        for (auto i = node.firstWeight; i < node.firstWeight + node.weightCount(); ++i) {
            error += std::pow(found[i] - expected[i], 2);
            change += std::pow(start[i] - expected[i], 2);
            size += std::pow(expected[i], 2);
        }
        EXPECT_LE(std::sqrt(error), tolerance * std::sqrt(change) + 2e-7 * std::sqrt(size))
            << "layer " << node.layer << " changed by " << std::sqrt(change);
    }
}

void expectSameScore(const Network& network, const Score& found, const Score& expected, double tolerance) {
    EXPECT_EQ(found.rows, expected.rows);
    EXPECT_NEAR(found.loss(), expected.loss(), tolerance * (expected.loss() + 0.1));
    // Rounding can tip the rows whose two best classes nearly tie.
    const double tipped = network.classifies ? std::floor(tolerance * 1000) : 0;
    EXPECT_NEAR(found.measureSum, expected.measureSum,
                tipped + tolerance * static_cast<double>(expected.rows));
}

void expectSameInference(Model& model, const DeviceSamples& data, double tolerance) {
    const reference::ReferenceModel reference(model.network(), model.settings(), model.weights());
    const Samples& samples = data.samples();
    expectSameScore(model.network(), model.evaluate(data), reference.score(samples, samples.allRows()),
                    tolerance);
    const auto answers = model.predict(data);
    ASSERT_EQ(answers.size(), std::size_t{samples.rows} * model.network().outputs());
    auto found = answers.begin();
    for (std::uint32_t row = 0; row < samples.rows; ++row) {
        for (const double expected : reference.predict(samples, row)) {
            ASSERT_NEAR(*found++, expected, tolerance * (1 + std::abs(expected))) << "row " << row;
        }
    }
}

} // namespace

Problem imageProblem(Shape input, const char* hidden, std::uint32_t rows, Activation activation) {
    Network network{input.count(), parseLayers(hidden, activation), Loss::CrossEntropy, true, input.height,
                    input.width};
    network.layers.push_back({3, Activation::Linear});
    return {network,
            {.rate = 0.02, .batch = std::min(rows, 19U), .optimizer = Optimizer::Sgd, .momentum = 0},
            rows,
            3};
}

std::ostream& operator<<(std::ostream& stream, const Problem& problem) {
    return stream << problem.network.inputs << " inputs as " << problem.network.inputShape().text() << ", "
                  << layersJson(problem.network.layers) << ", " << describe(problem.network.loss).name << ", "
                  << problem.rows << " rows, " << settingsJson(problem.settings);
}

std::ostream& operator<<(std::ostream& stream, const Body& body) {
    return stream << body.name;
}

Samples EngineTest::samplesOf(const Problem& problem) {
    Samples samples = randomSamples(problem.network, problem.rows, problem.settings.seed);
    if (problem.bytes) {
        for (const float value : std::exchange(samples.floats, {})) {
            samples.bytes.push_back(static_cast<std::uint8_t>(128 + value * 73));
        }
        samples.byteScale = 0.0137F;
        samples.byteOffset = -1.7F;
    }
    return samples;
}

DeviceSamples EngineTest::upload(Samples samples, std::uint64_t room) {
    return {queue(), std::make_shared<Samples>(std::move(samples)), room};
}

std::unique_ptr<Model> EngineTest::createModel(const Problem& problem, Schedule schedule, Seat seat) {
    const Kernels& kernels = kernelsOf(GetParam());
    auto model = std::make_unique<Model>(kernels, kernels, problem.network, problem.settings, schedule,
                                         Use::Training, seat);
    model->load({.weights = startingWeights(problem)});
    return model;
}

void EngineTest::expectMatchesReference(const Problem& problem) {
    SCOPED_TRACE(problem);
    const Precision precision = GetParam().variant.precision;
    // bf16 has three bits less than tf32.
    const auto bound = [&](double fp32, double tf32) {
        return precision == Precision::Fp32 ? fp32 : tf32 * (precision == Precision::Bf16 ? 6 : 1);
    };
    const DeviceSamples data = upload(samplesOf(problem));
    const std::vector rates(problem.steps, problem.settings.rate);

    const auto launched = createModel(problem, Schedule::Launches);
    const auto alone = createModel(problem, Schedule::OneGroup);
    const auto scores = launched->train(data, rates);
    alone->train(data, rates);
    EXPECT_TRUE(launched->save() == alone->save()) << "the schedules differ";
    if (GetParam().variant.body == TileBody::CpuVectors && device().type == DeviceType::Cpu) {
        const auto queued = createModel(problem, Schedule::Queue);
        queued->train(data, rates);
        EXPECT_TRUE(launched->save() == queued->save()) << "the queue differs";
    }

    const auto start = startingWeights(problem);
    reference::ReferenceModel reference(problem.network, problem.settings, start);
    ASSERT_EQ(scores.size(), problem.steps);
    for (const Score& score : scores) {
        expectSameScore(problem.network, score, reference.trainStep(data.samples(), problem.settings.rate),
                        bound(1e-4, 4e-3));
    }
    // Adam and RMSprop magnify the rounding of tiny gradients, and a ReLU on a near tie may flip.
    const double usual = bound(3e-4, 6e-3) * (problem.settings.optimizer >= Optimizer::RmsProp ? 10 : 1);
    const bool tied = reference.closestTie() < bound(3e-6, 3e-3);
    expectSameChange(problem.network, start, launched->weights(), reference.weights(),
                     tied ? std::max(usual, precision == Precision::Bf16 ? 0.25 : 0.08) : usual);
    expectSameInference(*launched, data, bound(2e-5, 6e-3));
}

INSTANTIATE_TEST_SUITE_P(
    Bodies, EngineTest,
    ::testing::Values(Body{"Vectors4", Variant::cpuVectors(4)}, Body{"Vectors8", Variant::cpuVectors(8)},
                      Body{"Vectors16", Variant::cpuVectors(16)}, Body{"Portable256", Variant::portable(256)},
                      Body{"Portable64", Variant::portable(64)}, Body{"TensorCores", Variant::tensorCores()},
                      Body{"TensorCoresBf16", Variant::tensorCores(Precision::Bf16)}),
    ::testing::PrintToStringParamName());

} // namespace epochscope::test
