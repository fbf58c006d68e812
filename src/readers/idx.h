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

/// Finds the images files in a folder laid out like Fashion-MNIST's. Nothing if it has none.
std::optional<IdxFolder> findIdxFiles(const Path& folder);

} // namespace epochscope
