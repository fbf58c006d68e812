#pragma once

#include "network/hopfield.h"
#include "opencl/program_cache.h"

#include <memory>
#include <optional>

namespace epochscope {

namespace opencl {
struct Queue;
class SmallProgram;
} // namespace opencl

/// What a Hopfield network makes of its cue.
struct Recall {
    std::vector<float> weights;   ///< A row for each neuron.
    std::vector<unsigned> flips;  ///< The neurons that change, in order.
    std::vector<double> energies; ///< Before the first flip, then after each.
    Pattern settled;
    std::optional<std::size_t> match; ///< The stored pattern that it ends on, if any.
    std::vector<bool> isKept;         ///< For each pattern, whether recall would leave it as it is.
};

using HopfieldKernels = opencl::SmallProgram;

std::shared_ptr<const HopfieldKernels> buildHopfieldKernels(std::shared_ptr<const opencl::Queue> queue,
                                                            const ProgramCache& cache);
Recall recallWith(const HopfieldKernels& kernels, const Hopfield& network);

} // namespace epochscope
