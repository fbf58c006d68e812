#include "lab/kernel_timing.h"

#include "engine/kernel_files.h"
#include "network/initial_weights.h"
#include "opencl/small_program.h"
#include "reference/batch_trace.h"
#include "samples/random_samples.h"
#include "training/probe.h"

#include <fmt/core.h>

namespace epochscope::lab {
namespace {

using records::divide_up;
using records::round_up;

/// The layer with random numbers in it, as the first of a network.
class TestLayer {
public:
    explicit TestLayer(const LayerSize& size)
        : network{size.inputs, {{size.neurons}, {2, Activation::Linear}}},
          weights(initialWeights(network, Initialization::He, 1)),
          samples(std::make_shared<Samples>(randomSamples(network, size.samples, 1))), m_size(size) {
        for (unsigned neuron = 0; neuron < size.neurons; ++neuron) {
            weights[std::size_t{size.inputs} * size.neurons + neuron] =
                counter::random_unit(1, neuron) - 0.5F;
        }
    }

    /// `outputs` has a row for each of `order`. Of a large layer, evenly spread rows are held to the
    /// reference.
    void expectRight(const std::vector<float>& outputs, const Rows& order, double tolerance) const {
        const std::vector<Node> nodes{nodesOf(network).front()};
        const reference::Values exact(weights.begin(), weights.end());
        Rows places = spreadOf(samples->allRows(), std::max<std::size_t>(300'000'000 / weights.size(), 8));
        places.push_back(m_size.samples - 1);
        for (const std::size_t place : places) {
            const auto inputs =
                std::span(samples->floats).subspan(std::size_t{order[place]} * m_size.inputs, m_size.inputs);
            const reference::BatchTrace trace(nodes, exact, {inputs.begin(), inputs.end()}, {});
            for (unsigned neuron = 0; neuron < m_size.neurons; ++neuron) {
                const double found = outputs[place * m_size.neurons + neuron];
                if (!(std::abs(found - trace.outputs()[neuron]) <= tolerance)) {
                    throw std::runtime_error(
                        fmt::format("It is not timed, since it gives wrong answers: for sample {} and neuron "
                                    "{} it gives {:.6g}, where the reference has {:.6g}.",
                                    order[place], neuron, found, trace.outputs()[neuron]));
                }
            }
        }
    }

    Network network;
    std::vector<float> weights;
    std::shared_ptr<const Samples> samples;

private:
    LayerSize m_size;
};

} // namespace

unsigned tileSideOf(const LayerSize& size) {
    return std::min(std::bit_floor(static_cast<unsigned>(std::sqrt(size.group))), 16U);
}

std::string sourceOf(Way way, const Device& device) {
    if (way != Way::Engine) {
        return std::string(kernelFile(fmt::format("lab/{}.cl", describe(way).name)));
    }
    return std::string(
        kernelFile(device.type == DeviceType::Cpu
                       ? "tile/cpu_block.cl"
                       : (device.hasTensorCores ? "tile/tensor_medium.cl" : "tile/portable.cl")));
}

double timeKernel(const Device& device, Way way, const std::string& source, const LayerSize& size,
                  const ProgramCache& cache) {
    validateSettings(size);
    const unsigned side = tileSideOf(size);
    if (size.group > device.largestGroup) {
        throw InputError(fmt::format("This device takes work-groups of at most {}. Choose a smaller one.",
                                     device.largestGroup),
                         "group");
    }
    const opencl::SmallProgram program(std::make_shared<opencl::Queue>(device, true),
                                       fmt::format("#define SAMPLES {}\n#define INPUTS {}\n#define NEURONS "
                                                   "{}\n#define GROUP {}\n#define SIDE {}\n#line 1\n{}",
                                                   size.samples, size.inputs, size.neurons, size.group, side,
                                                   source),
                                       cache);

    const TestLayer layer(size);
    std::vector<float> weights(std::size_t{size.inputs} * size.neurons);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[way == Way::Simple || way == Way::LocalWeights
                    ? i % size.neurons * size.inputs + i / size.neurons
                    : i] = layer.weights[i];
    }
    const auto biases = std::span(layer.weights).subspan(weights.size(), size.neurons);
    std::vector<float> outputs(std::size_t{size.samples} * size.neurons, NAN);
    const std::array buffers{program.bufferOf(layer.samples->floats), program.bufferOf(weights),
                             program.bufferOf(std::vector(biases.begin(), biases.end())),
                             program.bufferOf(outputs)};
    const cl::Kernel forward = program.kernel("forward", buffers[0], buffers[1], buffers[2], buffers[3]);

    cl::NDRange items(round_up(size.neurons, size.group), size.samples);
    if (way == Way::LocalWeights) {
        items = {round_up(size.samples, size.group), size.neurons};
    } else if (way == Way::Tiled) {
        items = {divide_up(size.neurons, 4 * side) * side, divide_up(size.samples, 4 * side) * side};
    }
    const auto seconds = [&] {
        return program.secondsOf(forward, items,
                                 way == Way::Tiled ? cl::NDRange(side, side) : cl::NDRange(size.group, 1));
    };
    seconds();
    program.read(buffers[3], outputs);
    layer.expectRight(outputs, layer.samples->allRows(), 1e-3);
    return medianOf(seconds, 0.4);
}

double timeEngine(Backend& backend, Precision precision, const LayerSize& size) {
    const TestLayer layer(size);
    const TrainingSettings settings{
        .batch = size.samples, .optimizer = Optimizer::Sgd, .precision = precision};
    const auto model = backend.createModel(layer.network, settings, Schedule::Launches);
    model->load({.weights = layer.weights});
    const LayerTiming timing = model->profileFirstLayer(backend.upload(layer.samples));
    layer.expectRight(timing.outputs, placesOfBatch(size.samples, settings, 0),
                      precision == Precision::Fp32 ? 1e-3 : 0.03);
    return std::max(timing.microseconds / 1e6, 1e-9);
}

} // namespace epochscope::lab
