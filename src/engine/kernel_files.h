#pragma once

#include <string_view>

namespace epochscope {

/// The text of a file under kernels/, which the build embeds.
std::string_view kernelFile(std::string_view name);

} // namespace epochscope
