#pragma once

#include "readers/idx_file.h"
#include "samples/encoding.h"

#include <optional>

// Images and labels in IDX files, as MNIST and Fashion-MNIST come. Messages name the file at fault.
namespace epochscope {

/// If targets are wanted, the labels are read from the file of that name beside it.
Images readIdxImages(const Path& file, Targets targets, const Progress& progress);

struct IdxFolder {
    Path training;
    std::optional<Path> test;
};

/// Finds the images files in a folder laid out like Fashion-MNIST's.
IdxFolder findIdxFiles(const Path& folder);

/// Scales grey images of bytes to `side` × `side`.
void resizeImages(Images& images, unsigned side);

} // namespace epochscope
