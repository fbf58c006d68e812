#pragma once

#include "engine/model.h"
#include "engine/variant.h"

#include <gtest/gtest.h>

namespace epochscope::test {

/// A network, its settings, and how much of what to train it on.
struct Problem {
    Network network;
    TrainingSettings settings;
    std::uint32_t rows = 45;
    unsigned steps = 4;
    bool bytes = false;
};

/// Three classes of images, with plain SGD on batches of 19.
Problem imageProblem(Shape input, const char* hidden, std::uint32_t rows = 24,
                     Activation activation = Activation::Tanh);

std::ostream& operator<<(std::ostream& stream, const Problem& problem);

struct Body {
    const char* name;
    Variant variant;
};

std::ostream& operator<<(std::ostream& stream, const Body& body);

/// Runs each test on every tile body. Tensor cores are real where the device has them, else emulated.
class EngineTest : public ::testing::TestWithParam<Body> {
protected:
    static std::unique_ptr<Model> createModel(const Problem& problem, Schedule schedule, Seat seat = {});
    static DeviceSamples upload(Samples samples, std::uint64_t room = UINT64_MAX);
    static Samples samplesOf(const Problem& problem);

    /// Trains on each schedule, which must agree bit for bit, and holds them to the reference.
    static void expectMatchesReference(const Problem& problem);
};

} // namespace epochscope::test
