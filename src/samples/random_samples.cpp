#include "samples/random_samples.h"

#include "shared/random.h"

#include <algorithm>
#include <numbers>

namespace epochscope {

Samples randomSamples(const Network& network, std::uint32_t rows, unsigned seed) {
    Samples samples;
    samples.rows = rows;
    samples.width = network.inputs;
    samples.targetWidth = network.classifies ? 1 : network.outputs();
    samples.floats.resize(std::size_t{rows} * samples.width);
    samples.replicates = network.replicates;
    samples.targets.resize(network.replicates ? 0 : std::size_t{rows} * samples.targetWidth);

    const unsigned key = counter::random_key(seed, counter::PURPOSE_GENERATOR, 0);
    unsigned index = 0;
    for (float& input : samples.floats) {
        input = (counter::random_unit(key, index++) - 0.5F) * 2 * std::numbers::sqrt3_v<float>;
    }
    const unsigned classes = std::max(network.outputs(), 2U);
    for (float& target : samples.targets) {
        target = network.classifies ? static_cast<float>(counter::random_bits(key, index) % classes)
                                    : counter::random_unit(key, index);
        ++index;
    }
    return samples;
}

} // namespace epochscope
