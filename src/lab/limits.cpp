#include "lab/limits.h"

#include "engine/kernel_files.h"
#include "engine/variant.h"
#include "lab/report.h"
#include "opencl/small_program.h"

#include <fmt/core.h>

#include <bit>

namespace epochscope::lab {
namespace {

constexpr unsigned chains = 12;

/// Turns of `name` a second, over all its work-items. A launch grows to about 5 ms, which no display's
/// watchdog minds.
double turnsPerSecond(const opencl::SmallProgram& program, const char* name, const cl::Buffer& results,
                      const Device& device) {
    cl_uint turns = 64;
    const std::size_t largest =
        program.kernel(name).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(cl::Device(device.id, true));
    const std::size_t group = device.type == DeviceType::Cpu ? 1 : std::clamp<std::size_t>(largest, 1, 256);
    const std::size_t items = group * device.computeUnits * 16;
    const auto seconds = [&] {
        return program.secondsOf(program.kernel(name, results, 0.5F, turns), items, group);
    };
    seconds();
    while (seconds() < 0.005 && turns < 1U << 24U) {
        turns *= 2;
    }
    return static_cast<double>(items) * turns / medianOf(seconds);
}

} // namespace

Limits measureLimits(const Device& device, const ProgramCache& cache, Precision precision) {
    const bool isCpu = device.type == DeviceType::Cpu;
    const unsigned width = isCpu ? Variant::cpuVectors(device.vectorWidth).vectorWidth : 4;
    const bool isBf16 = precision == Precision::Bf16;
    std::string source = fmt::format("#define WIDTH {}\n#define CHAINS {}\n", width, chains);
    if (device.hasTensorCores) {
        source += fmt::format("#define MMA_SHAPE \"m16n8k{0}.row.col.f32.{1}.{1}.f32\"\n", isBf16 ? 16 : 8,
                              isBf16 ? "bf16" : "tf32");
    }
    const opencl::SmallProgram program(std::make_shared<opencl::Queue>(device, true),
                                       source.append(kernelFile("lab/limits.cl")), cache);

    // Far larger than any cache.
    const std::size_t bytes =
        std::bit_floor(std::min<std::uint64_t>({256U << 20U, device.largestBuffer, device.memory / 8}));
    std::vector<float> floats(bytes / sizeof(float));
    const cl::Buffer from = program.bufferOf(floats);
    const cl::Buffer to = program.bufferOf(floats);
    Limits limits;
    limits.flops = 2.0 * chains * width * turnsPerSecond(program, "multiply_add", to, device);
    if (device.hasTensorCores) {
        // A warp's instruction multiplies 16 × 8 sums through its depth.
        limits.tensorFlops = 2.0 * chains * 16 * 8 * (isBf16 ? 16 : 8) / 32 *
                             turnsPerSecond(program, "multiply_on_tensor_cores", to, device);
    }
    const auto size = static_cast<double>(bytes);
    const cl::Kernel copy = program.kernel("copy", from, to);
    limits.bandwidth = 2 * size / medianOf([&] { return program.secondsOf(copy, floats.size() / width); });
    limits.upload = size / medianTime([&] { program.write(to, floats); });
    limits.download = size / medianTime([&] { program.read(to, floats); });

    // A queue that times is slower to launch on.
    const opencl::SmallProgram untimed(std::make_shared<opencl::Queue>(device), source, cache);
    const cl::Buffer unused = untimed.bufferOf(std::vector<float>(width));
    const cl::Kernel nothing = untimed.kernel("nothing", unused);
    const auto launches = [&](int count) {
        return medianTime([&] {
                   for (int i = 0; i < count; ++i) {
                       untimed.launch(nothing, 1, 1);
                   }
                   untimed.finish();
               }) /
               count;
    };
    limits.launch = launches(200);
    limits.launchAndWait = launches(1);
    return limits;
}

} // namespace epochscope::lab
