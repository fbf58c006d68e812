// Convolutions, pools, norms, dropout, residual blocks and augmentation against the reference.
#include "engine/engine_fixture.h"

#include <fmt/format.h>

#include <random>

namespace epochscope::test {
namespace {

// Small enough for Oclgrind.
TEST_P(EngineTest, EveryKindOfImageOp) {
    Problem problem = imageProblem({1, 4, 4}, "conv2x2,pool,dropout0.2,res3x1,pool2s1,rbf2", 3);
    problem.steps = 1;
    problem.settings.shift = 1;
    expectMatchesReference(problem);
}

TEST_P(EngineTest, ConvolutionsOfAnySizeStrideAndPadding) {
    for (const char* layers : {"conv5x3,conv4x3", "conv3x1,conv17x2,7", "conv8x5s2,conv3x3s2p0",
                               "conv4x4s3p2,conv6x3p3", "conv2x3,conv3x9", "conv3x2,conv2x1s2"}) {
        expectMatchesReference(imageProblem({3, 7, 6}, layers));
    }
}

TEST_P(EngineTest, ConvolutionsWithManyChannels) {
    expectMatchesReference(imageProblem({12, 3, 4}, "conv64x3,conv70x3,pool,conv33x2", 19));
}

TEST_P(EngineTest, AConvolutionOfManyPixels) {
    Problem problem = imageProblem({8, 19, 18}, "conv34x3,globalpool", 70);
    problem.settings.batch = 70;
    problem.steps = 1;
    expectMatchesReference(problem);
}

TEST_P(EngineTest, GradientsOfManySlices) {
    Problem problem = imageProblem({1, 18, 17}, "conv4x3,norm,conv5x3,pool,avgpool4", 40);
    problem.settings.batch = 35;
    problem.steps = 2;
    expectMatchesReference(problem);
}

TEST_P(EngineTest, EveryPool) {
    for (const char* layers :
         {"conv5x3,pool,conv4x3,pool", "conv5x3,pool3s2,5", "conv5x3,avgpool,pool2s1",
          "conv9x1,avgpool3s1,globalpool,4", "pool,conv2x3,pool2s3", "globalpool", "conv3x3,pool,pool"}) {
        expectMatchesReference(imageProblem({2, 9, 7}, layers));
    }
}

TEST_P(EngineTest, EveryActivationBeforeAPool) {
    for (std::size_t i = 0; i < choicesOf(Activation{}).size(); ++i) {
        expectMatchesReference(imageProblem({1, 4, 6}, "conv5x3,pool", 24, static_cast<Activation>(i)));
    }
}

TEST_P(EngineTest, NormsAndDropout) {
    for (const char* layers :
         {"conv5x3,norm,pool,dropout0.3,20,norm,dropout0.5", "norm,dropout0.1,conv3x3,pool,dropout0.4,norm",
          "dropout0.2,conv3x3,pool,dropout0.2,dropout0.1,conv2x1", "dropout0.3,7,dropout0,norm,norm"}) {
        expectMatchesReference(imageProblem({3, 5, 4}, layers));
    }
}

TEST_P(EngineTest, RadialFunctionsAnywhereInANetwork) {
    expectMatchesReference(imageProblem({2}, "rbf19"));
    expectMatchesReference(imageProblem({3}, "17,rbf16,dropout0.2,rbf3,norm"));
    expectMatchesReference(imageProblem({1, 4, 3}, "conv3x3,pool,rbf5"));
    Problem clipped = imageProblem({5}, "4,rbf6");
    clipped.settings.clip = 0.05;
    clipped.settings.l2 = 0.1;
    expectMatchesReference(clipped);
}

TEST_P(EngineTest, ThePerceptronsLoss) {
    Problem problem = imageProblem({4}, "none");
    problem.network.layers.back().units = 1;
    problem.network.loss = Loss::Perceptron;
    expectMatchesReference(problem);
}

TEST_P(EngineTest, AFrozenLayerKeepsItsWeightsAndPassesDeltasOn) {
    for (const double clip : {0.0, 1e3}) {
        Problem problem = imageProblem({1, 4, 4}, "conv3x3,conv2x2,5,rbf4");
        problem.settings.clip = clip;
        const DeviceSamples data = upload(samplesOf(problem));
        const auto weightsAfterAStep = [&](const std::set<std::size_t>& frozen, double rate) {
            const auto model = createModel(problem, Schedule::Launches);
            model->freeze(frozen);
            model->train(data, std::vector{rate});
            return model->weights();
        };
        const auto start = weightsAfterAStep({}, 0);
        auto expected = weightsAfterAStep({}, 0.1);
        const auto nodes = nodesOf(problem.network);
        for (const Node& node : std::span(nodes).subspan(1, 3)) {
            std::copy_n(&start[node.firstWeight], node.weightCount(), &expected[node.firstWeight]);
        }
        EXPECT_NE(expected, start);
        EXPECT_EQ(weightsAfterAStep({1, 2, 3}, 0.1), expected);
        EXPECT_EQ(weightsAfterAStep({0, 1, 2, 3, 4}, 0.1), start);
    }
}

TEST_P(EngineTest, ANormSurvivesALargeMeanAndABatchOfOneRow) {
    Problem problem = imageProblem({5}, "norm,4", 20);
    Samples samples = samplesOf(problem);
    const auto lossOf = [&] {
        return createModel(problem, Schedule::Automatic)
            ->train(upload(samples), std::vector(1, 0.0))[0]
            .loss();
    };
    const double centred = lossOf();
    for (float& value : samples.floats) {
        value += 4096;
    }
    EXPECT_NEAR(lossOf(), centred, 0.01);
    expectMatchesReference(problem);
}

TEST_P(EngineTest, ResidualBlocks) {
    for (const char* layers : {"res3,res3,res6s2,globalpool", "conv4x3,pool,res4,dropout0.2,res5x1",
                               "conv4x3,pool,res5,6,res6,res7"}) {
        expectMatchesReference(imageProblem({3, 6, 5}, layers));
    }
}

TEST_P(EngineTest, ImageLayersWithEveryWayOfUpdating) {
    Problem problem = imageProblem({1, 6, 6}, "conv5x3,pool,conv3x3,norm");
    problem.settings = {.rate = 0.003, .batch = 19, .optimizer = Optimizer::AdamW, .l1 = 0.01, .l2 = 0.5};
    expectMatchesReference(problem);
    problem.settings = {.rate = 0.05, .batch = 19, .optimizer = Optimizer::Nesterov, .l2 = 0.1, .clip = 0.2};
    expectMatchesReference(problem);
    problem = imageProblem({1, 2, 2}, "conv2x2,dropout0.2", 4200);
    problem.settings.batch = 4150;
    problem.steps = 2;
    expectMatchesReference(problem);
}

TEST_P(EngineTest, Augmentation) {
    for (const char* layers : {"conv3x3,avgpool", "9"}) {
        Problem problem = imageProblem({3, 7, 9}, layers);
        problem.bytes = layers == std::string("9");
        problem.settings.shift = 2;
        problem.settings.flip = Flip::Both;
        problem.settings.rotation = 20;
        problem.settings.erase = 0.5;
        expectMatchesReference(problem);
    }
}

TEST_P(EngineTest, RandomImageNetworks) {
    std::mt19937 random(2028);
    const auto upTo = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
    // Among so many windows, short products tip too many maxima. And a norm undoes a filter with one weight.
    const char* pool = GetParam().variant.precision == Precision::Fp32 ? "pool" : "avgpool";
    for (unsigned trial = 0; trial < 12; ++trial) {
        const Shape input{1 + upTo(4), 3 + upTo(5), 3 + upTo(5)};
        std::vector<std::string> words;
        for (unsigned left = upTo(3), pools = 0; left > 0; --left) {
            const unsigned filters = 1 + upTo(19);
            words.push_back(fmt::format("{}{}x{}", upTo(5) == 1 ? "res" : "conv", filters, upTo(4)));
            const std::array extras{"norm", "dropout0.2", "avgpool1", pools < 2 ? pool : "pool1"};
            pools += words.emplace_back(extras.at(upTo(4) - 1)) == pool ? 1 : 0;
        }
        Problem problem = imageProblem(input, fmt::to_string(fmt::join(words, ",")).c_str(), 8 + upTo(20));
        problem.settings.batch = problem.rows - upTo(4);
        problem.steps = 1;
        expectMatchesReference(problem);
    }
}

} // namespace
} // namespace epochscope::test
