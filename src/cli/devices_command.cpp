#include "cli/commands.h"
#include "network/json.h"
#include "network/text.h"
#include "opencl/driver_advice.h"
#include "workflow/session.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {
namespace {

void printDevices(bool asJson) {
    const auto devices = listDevices();
    const std::size_t automatic = chooseDevice(devices, "auto");
    Json list = Json::array();
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const Device& device = devices[i];
        list.push_back({{"number", i + 1},
                        {"name", device.name},
                        {"type", typeName(device.type)},
                        {"platform", device.platform},
                        {"memory", device.memory},
                        {"compute_units", device.computeUnits},
                        {"auto", i == automatic}});
        if (!asJson) {
            std::cout << fmt::format("{}  {}  ({}, {}, {} compute units, {}){}\n", i + 1, device.name,
                                     typeName(device.type), bytesText(device.memory), device.computeUnits,
                                     device.platform, i == automatic ? "  auto" : "");
        }
    }
    if (asJson) {
        std::cout << jsonText(list) << '\n';
    }
    for (const std::string& advice : driverAdvice(devices)) {
        std::cerr << advice << '\n';
    }
}

} // namespace

void addDevicesCommand(CLI::App& app) {
    const auto asJson = std::make_shared<bool>(false);
    CLI::App* command = app.add_subcommand("devices", "List the OpenCL devices.");
    command->add_flag("--json", *asJson, "Print JSON.");
    command->callback([asJson] { printDevices(*asJson); });
}

void addDeviceOption(CLI::App& command, std::string& device) {
    device = "auto";
    command.add_option(
        "--device", device,
        "auto (the best GPU, else the CPU), gpu, cpu, a number from `devices`, or part of a name.");
}

Backend openDevice(const std::string& wanted, bool portableOnly, bool profiles) {
    const auto devices = listDevices();
    const Device& device = devices[chooseDevice(devices, wanted)];
    auto variants = variantsFor(device);
    std::erase_if(variants, [&](const Variant& variant) {
        return portableOnly && (variant.body != TileBody::Portable || variant.hasPtx);
    });
    return {device, userProgramCache(), variants, profiles};
}

void announceDevice(const Backend& backend, const Variant& variant) {
    for (const std::string& note : backend.notes()) {
        std::cerr << note << '\n';
    }
    std::cerr << fmt::format("Device: {} ({}, {})\n", backend.device().name, variant.name(),
                             describe(variant.precision).name);
}

} // namespace epochscope::cli
