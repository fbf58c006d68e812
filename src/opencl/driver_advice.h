#pragma once

#include "opencl/devices.h"

#include <filesystem>

namespace epochscope {

/// A sentence for each maker whose GPU is on the PCI bus but not among `listed`, naming the driver
/// to install. Only Linux shows the bus as a folder; elsewhere OpenCL comes with the display driver.
std::vector<std::string> driverAdvice(const std::vector<Device>& listed,
                                      const std::filesystem::path& pciBus = "/sys/bus/pci/devices");

} // namespace epochscope
