#pragma once

#include "readers/files.h"

#include <vector>

namespace epochscope {

/// The one array of an IDX file: bytes as they are, any other type as floats.
struct IdxArray {
    std::vector<unsigned> shape;
    std::vector<std::uint8_t> bytes;
    std::vector<float> floats;
};

constexpr std::uint64_t maxIdxBytes = 8ULL << 30U;

/// Told by content, not by name. The file may be gzipped.
bool isIdx(const Path& file);

IdxArray readIdxArray(const Path& file, const Progress& progress);

} // namespace epochscope
