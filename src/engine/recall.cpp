#include "engine/recall.h"

#include "engine/kernel_files.h"
#include "opencl/program.h"
#include "opencl/queue.h"
#include "shared/random.h"

#include <algorithm>

namespace epochscope {

struct HopfieldKernels {
    std::shared_ptr<const opencl::Queue> queue;
    cl::Program program;

    template <class Value> [[nodiscard]] cl::Buffer bufferOf(std::vector<Value>& values) const {
        cl_int status = CL_SUCCESS;
        cl::Buffer buffer(queue->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          values.size() * sizeof(Value), values.data(), &status);
        opencl::check(status, "making room for the network");
        return buffer;
    }

    void launch(const char* name, std::size_t items, const auto&... arguments) const {
        cl::Kernel kernel(program, name);
        cl_uint index = 0;
        (opencl::check(kernel.setArg(index++, arguments), "preparing a kernel"), ...);
        opencl::check(queue->commands.enqueueNDRangeKernel(kernel, cl::NullRange, items),
                      "starting a kernel");
    }

    template <class Value> void read(const cl::Buffer& buffer, std::vector<Value>& values) const {
        opencl::check(queue->commands.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value),
                                                        values.data()),
                      "reading results from the device");
    }
};

std::shared_ptr<const HopfieldKernels> buildHopfieldKernels(std::shared_ptr<const opencl::Queue> queue,
                                                            const ProgramCache& cache) {
    const std::string source = std::string(kernelFile("shared/random.h")).append(kernelFile("hopfield.cl"));
    cl::Program program = opencl::buildProgram(queue->context, queue->device, source, cache);
    return std::make_shared<HopfieldKernels>(HopfieldKernels{std::move(queue), std::move(program)});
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
    kernels.launch("store_patterns", weights.size(), weightBuffer, stateBuffer, count, size);
    kernels.launch("settle", count + 1, weightBuffer, stateBuffer, logBuffer, size,
                   counter::shuffle_side(size), mostFlips);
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
