#include "opencl/devices.h"

#include "network/input_error.h"
#include "network/text.h"
#include "opencl/api.h"
#include "opencl/device_error.h"
#include "opencl/driver_advice.h"

#include <fmt/core.h>

#include <optional>
#include <tuple>

namespace epochscope {
namespace {

std::vector<cl::Platform> listPlatforms() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms); // Without a driver this fails and leaves the list empty.
    return platforms;
}

/// The major number of an NVIDIA GPU's compute capability, or 0.
cl_uint nvidiaGeneration(const cl::Device& device) {
    cl_uint capability = 0;
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos) {
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &capability);
    }
    return capability;
}

Device describeDevice(const cl::Platform& platform, const cl::Device& device) {
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    cl_bool unified = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
    return {
        .id = device(),
        .name = std::string(trimmed(device.getInfo<CL_DEVICE_NAME>())),
        .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
        .platform = platform.getInfo<CL_PLATFORM_NAME>(),
        .driver = fmt::format("{}; {}; {}", device.getInfo<CL_DRIVER_VERSION>(),
                              device.getInfo<CL_DEVICE_VERSION>(), platform.getInfo<CL_PLATFORM_VERSION>()),
        .type = (type & CL_DEVICE_TYPE_GPU) != 0   ? DeviceType::Gpu
                : (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::Cpu
                                                   : DeviceType::Accelerator,
        .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
        .largestBuffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
        .sharesHostMemory = unified == CL_TRUE,
        .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
        .megahertz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
        .vectorWidth = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(),
        .largestGroup = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
        .localMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
        .hasTensorCores = nvidiaGeneration(device) >= 8,
        .isHopper = nvidiaGeneration(device) == 9,
    };
}

/// A separate graphics card beats a built-in one, and either beats the processor.
auto rank(const Device& device) {
    return std::tuple(device.type == DeviceType::Gpu, device.type == DeviceType::Cpu,
                      !device.sharesHostMemory, std::uint64_t{device.computeUnits} * device.megahertz);
}

bool matches(const Device& device, std::size_t number, const std::string& wanted, std::size_t count) {
    if (wanted == "gpu" || wanted == "cpu") {
        return wanted == typeName(device.type);
    }
    // A larger number, such as 4090, is part of a name.
    if (const auto given = parseWhole(wanted); given && (*given <= count || wanted.size() < 3)) {
        return *given == number;
    }
    return wanted == "auto" || lowerCase(device.name).find(wanted) != std::string::npos;
}

} // namespace

const char* typeName(DeviceType type) {
    return type == DeviceType::Gpu ? "gpu" : (type == DeviceType::Cpu ? "cpu" : "accelerator");
}

std::vector<Device> listDevices() {
    std::vector<Device> found;
    for (const cl::Platform& platform : listPlatforms()) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE) {
                found.push_back(describeDevice(platform, device));
            }
        }
    }
    return found;
}

std::string noDeviceMessage() {
    std::string message = listPlatforms().empty() ? "No OpenCL driver is installed."
                                                  : "An OpenCL driver is installed, but it lists no device.";
    for (const std::string& advice : driverAdvice({})) {
        message += " " + advice;
    }
    return message +
           " To train on the processor, install PoCL (on Debian and Ubuntu, the package pocl-opencl-icd).";
}

std::size_t chooseDevice(const std::vector<Device>& devices, std::string_view wanted) {
    if (devices.empty()) {
        throw DeviceError(noDeviceMessage());
    }
    std::optional<std::size_t> best;
    std::string list;
    for (std::size_t i = 0; i < devices.size(); ++i) {
        if (matches(devices[i], i + 1, lowerCase(trimmed(wanted)), devices.size()) &&
            (!best || rank(devices[i]) > rank(devices[*best]))) {
            best = i;
        }
        list += fmt::format("{}{} ({}, {})", i == 0 ? "" : "; ", i + 1, devices[i].name,
                            typeName(devices[i].type));
    }
    if (!best) {
        std::string message =
            fmt::format("No device matches {}. Choose from: {}.", epochscope::quoted(wanted), list);
        for (const std::string& advice : driverAdvice(devices)) {
            message += " " + advice;
        }
        throw InputError(message, "device");
    }
    return *best;
}

} // namespace epochscope
