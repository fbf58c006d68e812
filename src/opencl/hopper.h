#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace epochscope::opencl {

/// NVIDIA's driver compiles source for sm_90, but only sm_90a has wgmma and more than 48 KB of local memory.
/// A source with this definition is built again from its PTX, for that target. Inline assembly that starts
/// with HOPPER is a comment until then.
constexpr std::string_view hopperDefinition = "#define HOPPER \"//hopper \"\n";

constexpr unsigned hopperLocalBytes = 227 * 1024;

/// Nothing, if `binary` is not PTX for sm_90.
std::optional<std::string> retargetedToHopper(const std::string& binary);

} // namespace epochscope::opencl
