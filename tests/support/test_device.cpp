#include "support/test_device.h"

#include <iostream>

namespace epochscope::test {

const Device& device() {
    static const Device best = [] {
        const auto devices = listDevices();
        Device chosen = devices[chooseDevice(devices, "auto")];
        std::cout << "Testing on " << chosen.name << '\n';
        return chosen;
    }();
    return best;
}

Backend& backend() {
    // Never destroyed, since the driver may be gone by the time statics are.
    static auto* shared = new Backend(device(), userProgramCache());
    return *shared;
}

} // namespace epochscope::test
