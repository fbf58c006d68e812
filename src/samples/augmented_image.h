#pragma once

#include "network/shape.h"
#include "network/training_settings.h"

#include <vector>

namespace epochscope {

/// For each value of the image that training shows at `position` of an epoch, which of the original's
/// values it is, or counter::ERASED.
inline std::vector<int> augmentedSources(Shape shape, const TrainingSettings& settings, unsigned epoch,
                                         unsigned position) {
    const auto width = static_cast<int>(shape.width);
    const auto channels = static_cast<int>(shape.channels);
    const auto distortion = counter::distortion_of(settings.augmentation(), settings.seed, epoch, position,
                                                   width, static_cast<int>(shape.height));
    std::vector<int> sources(shape.count());
    for (int i = 0; i < std::ssize(sources); ++i) {
        const int pixel = counter::distorted_pixel(distortion, i / channels % width, i / channels / width);
        sources[i] = pixel == counter::ERASED ? pixel : pixel * channels + i % channels;
    }
    return sources;
}

} // namespace epochscope
