#pragma once

#include "project/design.h"

namespace epochscope::studio {

struct Example {
    QString name; ///< As `--example` takes it.
    Path file;
    Design design; ///< Only what the file states.
};

/// The built-in designs, in the gallery's order.
std::vector<Example> examples();

} // namespace epochscope::studio
