#include "opencl/hopper.h"

#include <sstream>

namespace epochscope::opencl {

std::optional<std::string> retargetedToHopper(const std::string& binary) {
    constexpr std::string_view target = ".target sm_90";
    constexpr std::string_view comment = "//hopper ";
    static_assert(hopperDefinition.find(comment) != std::string_view::npos);
    if (binary.find(target) == std::string::npos) {
        return std::nullopt;
    }
    std::istringstream lines(binary);
    std::string changed;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(target)) {
            line.insert(target.size(), "a");
        } else if (const auto at = line.find(comment); at != std::string::npos) {
            line.erase(at, comment.size());
        }
        changed += line + (lines.eof() ? "" : "\n");
    }
    return changed;
}

} // namespace epochscope::opencl
