#pragma once

#include <memory>
#include <string>
#include <vector>

namespace epochscope {

/// A dense network that learns from arrays on an OpenCL device. It belongs to one thread. Every failure is a
/// std::runtime_error whose message names the cause.
class NeuralNetwork {
public:
    struct Options {
        bool classifies =
            false; ///< Then a sample's target is one class number from 0, and its answers are probabilities.
        std::string device = "auto"; ///< Or gpu, cpu, a number from 1, or part of a name.
        std::string activation = "relu";
        std::string optimizer = "adam";
        double rate = 0.002;
        unsigned batch = 32;
        unsigned seed = 1;
    };

    /// `sizes` go from the inputs through the hidden layers to the outputs or classes.
    NeuralNetwork(const std::vector<unsigned>& sizes, const Options& options);
    NeuralNetwork(NeuralNetwork&&) noexcept;
    NeuralNetwork& operator=(NeuralNetwork&&) noexcept;
    ~NeuralNetwork();

    /// Arrays hold one sample after another, in any units: the first call learns their scales. The rate falls
    /// to zero over the epochs, and a further call goes on from the weights. Returns the last loss.
    double train(const std::vector<float>& inputs, const std::vector<float>& targets, unsigned epochs);
    std::vector<float> predict(const std::vector<float>& inputs);

    [[nodiscard]] std::string deviceName() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace epochscope
