#pragma once

#include "lab/parts.h"

// One dense layer's forward pass, relu(inputs · weights + biases), written in several ways.
namespace epochscope::lab {

enum class Way : std::uint8_t { Simple, Coalesced, LocalInputs, LocalWeights, Tiled, Engine };
Choices choicesOf(Way);

struct LayerSize {
    unsigned samples = 256;
    unsigned inputs = 1024;
    unsigned neurons = 1024;
    unsigned group = 64;

    static Settings<LayerSize> settings();
    [[nodiscard]] double operations() const { return 2.0 * samples * inputs * neurons; }
};

/// For the engine, that of the tile body which `device` gets.
std::string sourceOf(Way way, const Device& device);

/// Checks `source` against the reference and then times it, launched as `way` is, which must not be the
/// engine's. Returns seconds, or throws a std::runtime_error that says what is wrong with it.
double timeKernel(const Device& device, Way way, const std::string& source, const LayerSize& size,
                  const ProgramCache& cache);

/// Every way on the first device of the bench.
Report compareKernels(const Bench& bench, const LayerSize& size);

/// Puts one more kernel in such a report.
void addKernel(Report& report, const std::string& device, const std::string& name, Way way,
               const LayerSize& size, double seconds);

} // namespace epochscope::lab
