#pragma once

#include "network/training_settings.h"
#include "opencl/devices.h"

namespace epochscope {

enum class TileBody : std::uint8_t { CpuVectors, Portable, TensorCores };

/// One way of building the kernels.
struct Variant {
    TileBody body = TileBody::CpuVectors;
    unsigned groupSize = 1;
    unsigned vectorWidth = 4;
    bool hasPtx = false; ///< Without NVIDIA's own instructions, tensor cores are emulated, slowly.
    Precision precision = Precision::Fp32;
    bool hasImages = false;    ///< The ops for images more than double the time that a compiler takes.
    bool isForHopper = false;  ///< With the instructions and the local memory of that chip alone.
    std::string preamble = {}; ///< Source that goes before the kernels.

    static Variant cpuVectors(unsigned nativeWidth);
    static Variant portable(unsigned groupSize = 256) { return {TileBody::Portable, groupSize}; }
    static Variant tensorCores(Precision precision = Precision::Tf32) {
        return {TileBody::TensorCores, 256, 4, true, precision};
    }

    /// "tensor cores", for people.
    [[nodiscard]] std::string name() const;
    /// A work-group's local memory.
    [[nodiscard]] unsigned scratchFloats() const;
    /// The functions that run ops, without a kernel.
    [[nodiscard]] std::string opsSource() const;
    /// Those, and the kernels that run any plan.
    [[nodiscard]] std::string generalSource() const;
};

/// What may work on `device`, fastest first.
std::vector<Variant> variantsFor(const Device& device);

} // namespace epochscope
