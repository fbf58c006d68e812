#pragma once

#include <stdexcept>

namespace epochscope {

/// There is no device, or it failed. The message names the cause and the way out.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace epochscope
