#pragma once

#include <vector>

namespace epochscope {

/// 1, 2 or 5 times a power of ten, so that at most about `most` steps cover `span`.
double roundStep(double span, int most);
/// The multiples of such a step from `low` to `high`.
std::vector<double> roundTicks(double low, double high, int most);

} // namespace epochscope
