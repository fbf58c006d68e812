#pragma once

#include "project/design.h"

namespace epochscope::studio {

struct Example {
    QString name; ///< As `--example` takes it.
    Path file;
    Design design; ///< Only what the file states.
};

/// The built-in designs of one of these, in the gallery's order.
inline constexpr std::array shelves{"examples", "classics", "lessons"};
std::vector<Example> examples(const QString& shelf);

} // namespace epochscope::studio
