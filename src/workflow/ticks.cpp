#include "workflow/ticks.h"

#include <algorithm>
#include <cmath>

namespace epochscope {

double roundStep(double span, int most) {
    const double rough = span / std::max(most, 1);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double digit = rough / power - 1e-9;
    return power * (digit <= 1 ? 1 : (digit <= 2 ? 2 : (digit <= 5 ? 5 : 10)));
}

std::vector<double> roundTicks(double low, double high, int most) {
    std::vector<double> ticks;
    const double step = roundStep(high - low, most);
    const double first = std::ceil(low / step - 1e-9);
    for (int i = 0; i <= most && (first + i) * step <= high + step * 1e-9; ++i) {
        ticks.push_back((first + i) * step);
    }
    return ticks;
}

} // namespace epochscope
