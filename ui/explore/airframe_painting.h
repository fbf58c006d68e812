#pragma once

#include <QImage>

#include <span>

namespace epochscope::ui {

/// A generated layout from above, nose up, shaded by the heights at its stations.
QImage airframeImage(std::span<const double> heights);
/// The same from its formula, finer.
QImage airframeImage(unsigned number, int side);

} // namespace epochscope::ui
