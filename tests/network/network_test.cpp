#include "network/initial_weights.h"
#include "network/json.h"
#include "support/scratch.h"

#include <cmath>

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
    EXPECT_THAT([] { parseLayers("1,024", Relu); }, isRefused("\"024\" is not a layer size"));
    EXPECT_THAT([] { parseLayers("8,-3", Relu); }, isRefused("\"-3\" is not a layer size"));
    EXPECT_THAT([] { parseLayers("4294967297", Relu); }, isRefused("too large"));
    EXPECT_THAT([] { validate({2, {{1, Linear}}, Loss::CrossEntropy, false}); }, isRefused("needs classes"));
    EXPECT_THAT([] { validate({2, {{2, Relu}}, Loss::CrossEntropy, true}); },
                isRefused("Leave the output linear"));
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
