#include "network/initial_weights.h"
#include "network/json.h"
#include "network/layer_text.h"
#include "network/nodes.h"
#include "samples/augmented_image.h"
#include "support/scratch.h"

#include <cmath>
#include <set>

namespace epochscope::test {
namespace {

using enum Activation;

TEST(Layers, AreReadAsPeopleTypeThem) {
    for (const char* text : {"256,128", " 256, 128, ", "256 128", "256;128"}) {
        EXPECT_EQ(parseLayers(text, Tanh), (std::vector<Layer>{{256, Tanh}, {128, Tanh}})) << text;
    }
    EXPECT_TRUE(parseLayers("None", Tanh).empty());
    EXPECT_EQ(layersText({}), "none");
}

TEST(Layers, MistakesAreNamed) {
    EXPECT_THAT([] { parseLayers("8,0", Relu); }, isRefused("Layer 2 has no neurons"));
    EXPECT_THAT([] { parseLayers("1,024", Relu); }, isRefused("\"024\" is not a layer"));
    EXPECT_THAT([] { parseLayers("8,-3", Relu); }, isRefused("\"-3\" is not a layer"));
    EXPECT_THAT([] { parseLayers("4294967297", Relu); }, isRefused("too large"));
    EXPECT_THAT([] { validate({2, {{1, Linear}}, Loss::CrossEntropy, false}); }, isRefused("needs classes"));
    EXPECT_THAT([] { validate({2, {{2, Relu}}, Loss::CrossEntropy, true}); },
                isRefused("Leave the output linear"));
}

TEST(Layers, OfEveryKindRoundTripThroughTextAndJson) {
    const char* text =
        "conv32x3,conv8x4s2p0,pool,pools1,avgpool3s2,res16,res32x5s2,globalpool,norm,dropout0.3,12";
    const auto layers = parseLayers(text, Gelu);
    EXPECT_EQ(layersText(layers), text);
    EXPECT_EQ(layers[1], (Layer{8, Gelu, LayerKind::Convolution, 4, 2, 0}));
    EXPECT_EQ(readLayers(layersJson(layers), Tanh), layers);
    EXPECT_EQ(readLayers(parseJson(R"(["Conv8", {"type": "pool", "size": 3}, "dropout"])"), Tanh),
              parseLayers("conv8x3,pool3,dropout.25", Tanh));
}

TEST(Layers, MalformedDetailsAreRefused) {
    for (const char* text : {"conv", "conv8x", "conv8x3p-1", "pool2p1", "norm3", "conv8x3x3", "dropout0.2x",
                             "conv99999999999"}) {
        EXPECT_THAT([&] { parseLayers(text, Relu); }, isRefused("is not a layer")) << text;
    }
    EXPECT_THAT([] { parseLayers("4,conv8x0", Relu); }, isRefused("Layer 2: size must be"));
    EXPECT_THAT([] { parseLayers("dropout1", Relu); }, isRefused("rate must be"));
    EXPECT_THAT([] { parseLayers("dropoutnan", Relu); }, isRefused("rate must be"));
    EXPECT_THAT([] { readLayers(parseJson(R"([{"type": "pool", "units": 3}])"), Relu); },
                isRefused("unknown key"));
}

TEST(Layers, HaveTheShapesAndWeightsOfTheTextbooks) {
    const auto networkOf = [](const char* text) {
        return Network{3 * 32 * 30, parseLayers(text, Relu), Loss::Mse, false, 32, 30};
    };
    const auto shapeOf = [&](const char* text) { return nodesOf(networkOf(text)).back().out.text(); };
    EXPECT_EQ(shapeOf("conv8x4"), "32 × 30 × 8");
    EXPECT_EQ(shapeOf("conv8x5p0,pool3s2"), "13 × 12 × 8");
    EXPECT_EQ(shapeOf("res8s4,avgpool"), "4 × 4 × 8");
    EXPECT_EQ(shapeOf("conv8x7s2p3,globalpool"), "8");
    EXPECT_EQ(networkOf("conv8x3,pool,10").weightCount(), 28U * 8 + (16 * 15 * 8 + 1) * 10);
    EXPECT_EQ(networkOf("conv8x3,norm").weightCount(), 27U * 8 + 4 * 8);
    EXPECT_THAT([&] { shapeOf("pool16,pool"); },
                isRefused("Layer 2: Its window of 2 × 2 is larger than the image of 2 × 1"));
    EXPECT_THAT([&] { shapeOf("8,conv4x3"); }, isRefused("Layer 2: Convolution needs an image"));
    EXPECT_THAT([&] { shapeOf("conv100000x3"); }, isRefused("more than 16777216 values"));
}

TEST(Augmentation, IsOffByDefaultAndStaysWithinItsSettings) {
    const Shape shape{1, 21, 21};
    constexpr int centre = 10 * 21 + 10;
    std::set<int> shifts;
    std::set<int> corners;
    std::set<int> turns;
    unsigned erased = 0;
    for (unsigned position = 0; position < 400; ++position) {
        const auto sourcesOf = [&](const TrainingSettings& settings) {
            return augmentedSources(shape, settings, 3, position);
        };
        ASSERT_EQ(sourcesOf({})[position], position);
        shifts.insert(sourcesOf({.shift = 1})[centre] - centre);
        corners.insert(sourcesOf({.flip = Flip::Horizontal})[0]);
        // Ten pixels right of the centre, 30 degrees are five rows up or down.
        turns.insert(sourcesOf({.rotation = 30})[centre + 10] / 21 - 10);
        erased += std::ranges::count(sourcesOf({.erase = 0.25}), counter::ERASED) > 0 ? 1 : 0;
    }
    EXPECT_EQ(shifts, (std::set{-22, -21, -20, -1, 0, 1, 20, 21, 22}));
    EXPECT_EQ(corners, (std::set{0, 20}));
    EXPECT_EQ(turns, (std::set{-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5}));
    EXPECT_NEAR(erased, 100, 30);
}

TEST(Settings, RoundTripThroughJson) {
    const TrainingSettings written{.rate = 0.1 + 0.2,
                                   .batch = 7,
                                   .optimizer = Optimizer::AdamW,
                                   .loss = Loss::Huber,
                                   .seed = 4294967295U};
    TrainingSettings read;
    readSettings(parseJson(settingsJson(written).dump()), "training", read);
    EXPECT_EQ(read, written);
}

TEST(Settings, MistakesAreNamed) {
    const auto reading = [](const char* json) {
        return [json] {
            TrainingSettings settings;
            readSettings(parseJson(json), "training", settings);
        };
    };
    EXPECT_THAT(reading(R"({"batch": 1.5})"), isRefused("batch must be a whole number from 1"));
    EXPECT_THAT(reading(R"({"rate": "fast"})"), isRefused("rate must be a number"));
    EXPECT_THAT(reading(R"({"optimizer": "lion"})"), isRefused("Use sgd, nesterov"));
    EXPECT_THAT(reading(R"({"rat": 1})"), isRefused("unknown key \"rat\""));
    EXPECT_THAT([] { validateSettings(TrainingSettings{.rate = std::nan("")}); }, isRefused("rate must be"));
}

TEST(InitialWeights, HaveTheVarianceOfTheirRuleAndZeroBiases) {
    const auto varianceOf = [](Initialization rule, Activation activation) {
        const auto weights = initialWeights({300, {{100, activation}}}, rule, 1);
        EXPECT_THAT(std::vector(weights.end() - 100, weights.end()), ::testing::Each(0));
        double squares = 0;
        for (const float weight : weights) {
            squares += weight * weight;
        }
        return squares / 30'000;
    };
    EXPECT_NEAR(varianceOf(Initialization::He, Tanh), 2.0 / 300, 2e-4);
    EXPECT_NEAR(varianceOf(Initialization::Xavier, Relu), 2.0 / 400, 2e-4);
    EXPECT_NEAR(varianceOf(Initialization::Automatic, Relu), 2.0 / 300, 2e-4);
    EXPECT_NEAR(varianceOf(Initialization::Automatic, Tanh), 2.0 / 400, 2e-4);
    EXPECT_NEAR(varianceOf(Initialization::Uniform, Tanh), 1.0 / 12, 2e-3);
    EXPECT_EQ(varianceOf(Initialization::Zero, Tanh), 0);
}

} // namespace
} // namespace epochscope::test
