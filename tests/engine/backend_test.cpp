#include "engine/backend.h"
#include "engine/known_answers.h"
#include "network/initial_weights.h"
#include "network/input_error.h"
#include "opencl/device_error.h"
#include "reference/reference_model.h"
#include "samples/random_samples.h"
#include "support/test_device.h"

#include <gmock/gmock.h>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Builds and runs, like a driver with a bug, but its products are slightly wrong.
Variant miscalculating() {
    Variant variant = variantsFor(device()).front();
    variant.preamble = "#undef fma\n#define fma(a, b, c) ((a) * (b) * 1.1f + (c))\n";
    return variant;
}

TEST(KnownAnswers, AreTheReferences) {
    for (const KnownAnswer& known : knownAnswers()) {
        const auto before = initialWeights(known.network, known.settings.initialization, known.settings.seed);
        reference::ReferenceModel reference(known.network, known.settings, before);
        const Samples samples = randomSamples(known.network, known.rows, 1);
        double lossSum = 0;
        for (unsigned step = 0; step < known.steps; ++step) {
            lossSum += reference.trainStep(samples, known.settings.rate).loss();
        }
        const Fingerprint found =
            fingerprint(lossSum, before, {reference.weights().begin(), reference.weights().end()});
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_NEAR(found[i], known.expected[i], 1e-5 * std::abs(found[i]));
        }
    }
}

TEST(Backend, TakesTheFastestPathOnAHealthyDevice) {
    Backend backend(device(), userProgramCache());
    EXPECT_EQ(backend.variantFor(Precision::Tf32).body, variantsFor(device()).front().body);
    EXPECT_NE(backend.variantFor(Precision::Fp32).body, TileBody::TensorCores);
    EXPECT_THAT(backend.notes(), ::testing::IsEmpty());
}

TEST(Backend, AFastPathThatIsWrongOrWillNotBuildGivesWayAndSaysSo) {
    Variant broken = Variant::tensorCores();
    broken.preamble = "#error no tensor cores here\n";
    Backend backend(device(), userProgramCache(), {broken, miscalculating(), Variant::portable()});
    EXPECT_EQ(backend.variantFor(Precision::Tf32).body, TileBody::Portable);
    EXPECT_EQ(backend.variantFor(Precision::Tf32).precision, Precision::Fp32);
    EXPECT_THAT(backend.notes(),
                ::testing::ElementsAre(HasSubstr("no tensor cores here"), HasSubstr("self-test")));
}

TEST(Backend, RefusesADeviceOnWhichNothingIsRight) {
    Backend backend(device(), userProgramCache(), {miscalculating()});
    EXPECT_THAT([&] { backend.variantFor(Precision::Tf32); },
                ThrowsMessage<DeviceError>(HasSubstr("pick another device")));
}

TEST(Backend, ASpecializedProgramWithOtherBitsIsDropped) {
    Variant variant = variantsFor(device()).front();
    variant.preamble = "#ifdef SPECIALIZED\n" + miscalculating().preamble + "#endif\n";
    Backend backend(device(), userProgramCache(), {variant, Variant::portable()});
    const Network network{2, {{2, Activation::Linear}}};
    const DeviceSamples data = backend.upload(std::make_shared<Samples>(randomSamples(network, 8, 1)));
    const auto trained = [&](bool specialize) {
        const auto model = backend.createModel(network, {.batch = 4}, Schedule::OneGroup);
        if (specialize) {
            model->specialize(Urgency::Now);
        }
        model->train(data, std::vector(3, 0.1));
        EXPECT_FALSE(model->isSpecialized());
        return model->save();
    };
    EXPECT_TRUE(trained(true) == trained(false));
}

TEST(Backend, AResidentGridThatGivesUpWaitingLosesNothing) {
    if (!device().hasTensorCores) {
        GTEST_SKIP() << "Only NVIDIA's GPUs run a resident grid.";
    }
    const Network network{300, {{200}, {10, Activation::Linear}}};
    const auto trained = [&](const std::string& preamble, bool staysResident) {
        Variant variant = Variant::tensorCores();
        variant.preamble = preamble;
        Backend backend(device(), userProgramCache(), {variant, Variant::portable()});
        const DeviceSamples data = backend.upload(std::make_shared<Samples>(randomSamples(network, 500, 1)));
        const auto model = backend.createModel(network, {.batch = 64}, Schedule::Resident);
        model->load({.weights = initialWeights(network, Initialization::He, 1)});
        model->specialize(Urgency::Now);
        model->train(data, std::vector(500, 0.01));
        EXPECT_EQ(model->isSpecialized(), staysResident);
        return model->save();
    };
    EXPECT_TRUE(trained("#define MOST_SPINS (c->pass_number == 99 ? 1 : 1 << 17)\n", false) ==
                trained("", true));
}

TEST(Backend, RefusesANetworkTooLargeForMemory) {
    Backend backend(device(), userProgramCache());
    const Network huge{10, {{maxUnits}, {maxUnits}, {2, Activation::Linear}}};
    EXPECT_THAT([&] { backend.createModel(huge, {}); }, ThrowsMessage<InputError>(HasSubstr("TB of memory")));
}

} // namespace
} // namespace epochscope::test
