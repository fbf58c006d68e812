#include "engine/recall.h"

#include "engine/kernel_files.h"
#include "opencl/small_program.h"
#include "shared/random.h"

#include <algorithm>

namespace epochscope {

std::shared_ptr<const HopfieldKernels> buildHopfieldKernels(std::shared_ptr<const opencl::Queue> queue,
                                                            const ProgramCache& cache) {
    const std::string source = std::string(kernelFile("shared/random.h")).append(kernelFile("hopfield.cl"));
    return std::make_shared<HopfieldKernels>(std::move(queue), source, cache);
}

Recall recallWith(const HopfieldKernels& kernels, const Hopfield& network) {
    const cl_uint size = network.size();
    const auto count = static_cast<cl_uint>(network.patterns.size());
    const cl_uint mostFlips = 8 * size;
    // Each stored pattern settles beside the cue, which shows whether it is kept.
    Pattern states;
    for (const Pattern& pattern : network.patterns) {
        states.insert(states.end(), pattern.begin(), pattern.end());
    }
    states.insert(states.end(), network.cue.begin(), network.cue.end());
    std::vector<cl_int> weights(std::size_t{size} * size);
    std::vector<cl_int2> logs(std::size_t{count + 1} * (mostFlips + 1));
    const cl::Buffer stateBuffer = kernels.bufferOf(states);
    const cl::Buffer weightBuffer = kernels.bufferOf(weights);
    const cl::Buffer logBuffer = kernels.bufferOf(logs);
    kernels.launch(kernels.kernel("store_patterns", weightBuffer, stateBuffer, count, size), weights.size());
    kernels.launch(kernels.kernel("settle", weightBuffer, stateBuffer, logBuffer, size,
                                  counter::shuffle_side(size), mostFlips),
                   count + 1);
    kernels.read(stateBuffer, states);
    kernels.read(weightBuffer, weights);
    kernels.read(logBuffer, logs);

    Recall recall;
    for (const cl_int weight : weights) {
        recall.weights.push_back(static_cast<float>(weight) / static_cast<float>(size));
    }
    for (std::size_t pattern = 0; pattern < count; ++pattern) {
        recall.isKept.push_back(logs[pattern * (mostFlips + 1)].s[0] == 0);
    }
    const cl_int2* log = &logs[std::size_t{count} * (mostFlips + 1)];
    for (int i = 0; i <= log[0].s[0]; ++i) {
        recall.energies.push_back(static_cast<double>(log[i].s[1]) / size);
        if (i > 0) {
            recall.flips.push_back(static_cast<unsigned>(log[i].s[0]));
        }
    }
    recall.settled.assign(states.end() - size, states.end());
    if (const auto match = std::ranges::find(network.patterns, recall.settled);
        match != network.patterns.end()) {
        recall.match = static_cast<std::size_t>(match - network.patterns.begin());
    }
    return recall;
}

} // namespace epochscope
