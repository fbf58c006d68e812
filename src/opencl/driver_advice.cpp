#include "opencl/driver_advice.h"

#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

namespace epochscope {
namespace {

struct Maker {
    const char* pciVendor;
    const char* name;
    const char* longName;
    const char* packages;
};

constexpr std::array<Maker, 3> makers{{
    {"0x10de", "NVIDIA", "nvidia", "nvidia-opencl-icd, with nvidia-driver"},
    {"0x1002", "AMD", "advanced micro devices",
     "mesa-opencl-icd (and set RUSTICL_ENABLE=radeonsi), or ROCm's rocm-opencl-icd"},
    {"0x8086", "Intel", "intel", "intel-opencl-icd"},
}};

std::string firstWord(const std::filesystem::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

bool isGpuOf(const Device& device, const Maker& maker) {
    const std::string vendor = lowerCase(device.vendor);
    return device.type == DeviceType::Gpu &&
           (vendor.starts_with(lowerCase(maker.name)) || vendor.starts_with(maker.longName));
}

} // namespace

std::vector<std::string> driverAdvice(const std::vector<Device>& listed,
                                      const std::filesystem::path& pciBus) {
    std::set<std::string> displayVendors;
    std::error_code noBus;
    for (const auto& slot : std::filesystem::directory_iterator(pciBus, noBus)) {
        if (firstWord(slot.path() / "class").starts_with("0x03")) {
            displayVendors.insert(firstWord(slot.path() / "vendor"));
        }
    }
    std::vector<std::string> advice;
    for (const Maker& maker : makers) {
        if (displayVendors.contains(maker.pciVendor) &&
            std::ranges::none_of(listed, [&](const Device& device) { return isGpuOf(device, maker); })) {
            advice.push_back(fmt::format(
                "This machine has an {} GPU that OpenCL does not list. To use it, install the package {}.",
                maker.name, maker.packages));
        }
    }
    return advice;
}

} // namespace epochscope
