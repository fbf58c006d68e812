#pragma once

#include "network/json.h"
#include "samples/encoding.h"

namespace epochscope {

Json encodingJson(const Encoding& encoding);

/// Throws an InputError if it is not one that `encodingJson` could have written.
Encoding readEncoding(const Json& json);

} // namespace epochscope
