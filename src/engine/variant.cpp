#include "engine/variant.h"

#include "engine/kernel_files.h"
#include "network/nodes.h"
#include "opencl/hopper.h"

#include <fmt/core.h>

#include <algorithm>

namespace epochscope {
namespace {

/// Gives the kernels an enumeration's values: "leaky-relu" becomes ACTIVATION_LEAKY_RELU.
std::string defineChoices(std::string_view prefix, Choices choices) {
    std::string lines;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        std::string name = choices[i].name;
        std::ranges::transform(name, name.begin(), [](char c) {
            return c == '-' ? '_' : (c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c);
        });
        lines += fmt::format("#define {}_{} {}\n", prefix, name, i);
    }
    return lines;
}

std::string defineNorm() {
    return fmt::format("#define NORM_EPSILON {}f\n#define NORM_DECAY {}f\n"
                       "enum {{ NORM_SCALE = {}, NORM_SHIFT = {}, NORM_MEAN = {}, NORM_VARIANCE = {} }};\n",
                       normEpsilon, normDecay, +ScaleRow, +ShiftRow, +MeanRow, +VarianceRow);
}

std::vector<std::string_view> filesOf(const Variant& variant) {
    std::vector<std::string_view> files{"vector.cl",
                                        "shared/random.h",
                                        "shared/augmentation.h",
                                        "shared/records.h",
                                        "context.cl",
                                        "activation.cl",
                                        "optimizer.cl",
                                        "loss.cl",
                                        "operands.cl",
                                        "epilogue.cl",
                                        "window_epilogue.cl",
                                        "pooling.cl",
                                        "dropout.cl",
                                        "norm.cl",
                                        "radial.cl",
                                        "thin.cl",
                                        "reduce.cl",
                                        "gather.cl",
                                        "early_gather.cl",
                                        "scoring.cl",
                                        "stored_gradient.cl"};
    if (variant.body == TileBody::TensorCores) {
        files.insert(files.end(),
                     {"tile/fragment.cl", variant.hasPtx ? "tile/mma_ptx.cl" : "tile/mma_emulated.cl",
                      "tile/tensor_small.cl", "tile/tensor_medium.cl", "tile/ring.cl",
                      variant.isForHopper ? "tile/tensor_hopper.cl" : "tile/tensor_large.cl",
                      "tile/tensor_tiles.cl", "tile/shallow.cl"});
    } else if (variant.body == TileBody::Portable) {
        files.insert(files.end(), {"tile/shallow.cl", "tile/portable.cl"});
    } else {
        files.insert(files.end(), {"tile/cpu_block.cl", "tile/cpu_windows.cl", "tile/cpu_vectors.cl"});
    }
    files.emplace_back("ops.cl");
    if (variant.hasPtx) {
        files.emplace_back("resident.cl");
    }
    return files;
}

std::string joinFiles(const std::vector<std::string_view>& files) {
    std::string text;
    for (const std::string_view file : files) {
        text += fmt::format("\n#line 1 \"{}\"\n{}", file, kernelFile(file));
    }
    return text;
}

} // namespace

Variant Variant::cpuVectors(unsigned nativeWidth) {
    return {TileBody::CpuVectors, 1, nativeWidth >= 16 ? 16U : (nativeWidth >= 8 ? 8U : 4U)};
}

std::string Variant::name() const {
    if (body == TileBody::TensorCores) {
        return "tensor cores";
    }
    return body == TileBody::Portable ? fmt::format("portable tiles of {} work-items", groupSize)
                                      : fmt::format("vectors of {} floats", vectorWidth);
}

unsigned Variant::scratchFloats() const {
    // Every GPU has 32 KB, and those with tensor cores have 48.
    return body == TileBody::CpuVectors ? 4 : (body == TileBody::Portable ? 24 : 48) * 1024 / sizeof(float);
}

std::string Variant::opsSource() const {
    return fmt::format("#define GROUP {}U\n#define VEC {}\n#define HAS_PTX {:d}\n#define SCRATCH {}\n",
                       groupSize, vectorWidth, hasPtx, scratchFloats()) +
           fmt::format("#define BF16 {:d}\n#define HAS_IMAGES {:d}\n", precision == Precision::Bf16,
                       hasImages) +
           defineNorm() + defineChoices("ACTIVATION", choicesOf(Activation{})) +
           defineChoices("LOSS", choicesOf(Loss{})) + defineChoices("OPTIMIZER", choicesOf(Optimizer{})) +
           std::string(isForHopper ? opencl::hopperDefinition : "") + preamble + joinFiles(filesOf(*this));
}

std::string Variant::generalSource() const {
    return opsSource() + joinFiles({"interpreter.cl", "burst.cl"});
}

std::vector<Variant> variantsFor(const Device& device) {
    std::vector<Variant> variants;
    if (device.type == DeviceType::Cpu) {
        variants.push_back(Variant::cpuVectors(device.vectorWidth));
    } else if (device.hasTensorCores) {
        variants.push_back(Variant::tensorCores(Precision::Tf32));
        variants.push_back(Variant::tensorCores(Precision::Bf16));
        variants.push_back(Variant::portable());
        variants.back().hasPtx = true;
    }
    for (const unsigned groupSize : {256U, 64U}) {
        if (groupSize <= device.largestGroup) {
            variants.push_back(Variant::portable(groupSize));
        }
    }
    if (device.type != DeviceType::Cpu) {
        variants.push_back(Variant::cpuVectors(4));
    }
    return variants;
}

} // namespace epochscope
