#pragma once

#include <filesystem>
#include <string>

namespace epochscope {

/// Where built programs are kept. An empty folder turns the cache off.
struct ProgramCache {
    std::filesystem::path folder;
    std::string system; ///< The operating system's version, since an update can outdate a binary.
};

} // namespace epochscope
