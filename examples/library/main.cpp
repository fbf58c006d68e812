#include <epochscope/epochscope.h>

#include <cstdio>

int main() {
    epochscope::NeuralNetwork::Options options;
    options.classifies = true;
    options.device = "auto";
    options.rate = 0.02;
    epochscope::NeuralNetwork network({2, 16, 2}, options);

    const std::vector<float> inputs{0, 0, 0, 1, 1, 0, 1, 1};
    network.train(inputs, {0, 1, 1, 0}, 500);
    const std::vector<float> answers = network.predict(inputs);
    std::printf("XOR on %s: %.0f %.0f %.0f %.0f\n", network.deviceName().c_str(), answers[1], answers[3],
                answers[5], answers[7]);
}
