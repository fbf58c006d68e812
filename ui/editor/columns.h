#pragma once

#include "network/layer.h"

namespace epochscope::ui {

/// The editor's headers and its picture share the width among columns in these proportions.
constexpr int wideColumn = 10;

inline int columnShare(const Layer& layer) {
    return layer.has("units") ? wideColumn : 6;
}

} // namespace epochscope::ui
