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

ProgramCache programCache() {
    return {std::filesystem::temp_directory_path() / "epochscope-test-programs", "test"};
}

} // namespace epochscope::test
