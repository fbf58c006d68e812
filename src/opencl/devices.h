#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(bugprone-reserved-identifier): OpenCL's own name, declared to keep its headers out
struct _cl_device_id;

namespace epochscope {

enum class DeviceType : std::uint8_t { Gpu, Cpu, Accelerator };

struct Device {
    _cl_device_id* id = nullptr;
    std::string name;
    std::string vendor;
    std::string platform;
    std::string driver; ///< The versions of driver, device and platform.
    DeviceType type = DeviceType::Cpu;
    std::uint64_t memory = 0;
    std::uint64_t largestBuffer = 0;
    bool sharesHostMemory = false;
    unsigned computeUnits = 0;
    unsigned megahertz = 0;
    unsigned vectorWidth = 0;
    std::size_t largestGroup = 0;
    std::uint64_t localMemory = 0;
    bool hasTensorCores = false;
    bool isHopper = false;
};

/// "gpu", "cpu" or "accelerator".
const char* typeName(DeviceType type);

/// Every usable device of every platform. A broken platform is passed over.
std::vector<Device> listDevices();

/// `wanted` is auto (the best GPU, else the CPU), gpu, cpu, a number from 1, or part of a name.
/// Throws a DeviceError if there is no device at all, and an InputError if none matches.
std::size_t chooseDevice(const std::vector<Device>& devices, std::string_view wanted);

/// Why the list is empty, and what to install.
std::string noDeviceMessage();

} // namespace epochscope
