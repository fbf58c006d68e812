#pragma once

#include "workflow/session.h"

namespace epochscope::test {

/// The best device there is, so that the same tests cover a GPU where there is one.
const Device& device();

/// On that device, shared by the tests of one program.
Backend& backend();

} // namespace epochscope::test
