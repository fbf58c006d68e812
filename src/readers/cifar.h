#pragma once

#include "readers/raw_data.h"

namespace epochscope {

/// The binary edition of CIFAR-10 or CIFAR-100: one .bin file, or the folder of them. Nothing if
/// `source` is neither. Throws an InputError that names the file at fault.
std::optional<Found> readCifar(const Path& source, const Request& request);

} // namespace epochscope
