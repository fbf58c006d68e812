#include "studio/prediction.h"

#include <fmt/core.h>

namespace epochscope::studio {

std::vector<std::string> inputTextsOf(const Dataset& dataset, std::uint32_t row) {
    std::vector<std::string> texts;
    unsigned first = 0;
    for (const Feature& feature : dataset.encoding.inputs) {
        const auto input = [&](std::size_t i) {
            return dataset.places->input(row, first + static_cast<unsigned>(i));
        };
        std::string& text = texts.emplace_back();
        for (std::size_t i = 0; i < feature.categories.size(); ++i) {
            text = input(i) == 1 ? feature.categories[i] : text;
        }
        if (feature.categories.empty() && feature.width() > 0 &&
            !(feature.flagsMissing && input(feature.width() - 1) == 1)) {
            // A float holds about six digits of the column's spread.
            const double unit = std::pow(10, std::floor(std::log10(feature.deviation)) - 4);
            const double value = std::round(feature.decode(input(0)) / unit) * unit + 0.0;
            text = feature.type == ColumnType::Date ? dateText(value) : fmt::format("{:.12g}", value);
        }
        first += feature.width();
    }
    return texts;
}

} // namespace epochscope::studio
