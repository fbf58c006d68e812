#include "studio/prediction.h"

#include "network/text.h"
#include "readers/number_format.h"

#include <QDateTime>
#include <fmt/core.h>

namespace epochscope::studio {

Table typedCases(const Encoding& encoding, const std::vector<std::vector<std::string>>& cases) {
    Table table{true, std::vector<Column>(encoding.tableColumns), {}};
    for (const auto& texts : cases) {
        table.lines.push_back(table.rows() + 1);
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const std::string_view text = trimmed(texts[i]);
            const auto withPoint = NumberFormat{'.'}.read(text);
            // Whether 1,234 has a decimal comma is not for us to guess.
            const bool isAmbiguous = !withPoint && NumberFormat{'.', true}.read(text);
            Column& column = table.columns[encoding.inputs[i].position];
            column.name = encoding.inputs[i].name;
            column.append(text, withPoint.value_or(isAmbiguous ? NAN : NumberFormat{','}.readOrNan(text)));
        }
    }
    for (const auto* others : {&encoding.targets, &encoding.clock}) {
        for (const Feature& other : *others) {
            for (Column& column = table.columns[other.position]; column.size() < cases.size();
                 column.append("")) {
                column.name = other.name;
            }
        }
    }
    return table;
}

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
            text = feature.type == ColumnType::Date
                       ? QDateTime::fromSecsSinceEpoch(std::llround(value * 1440) * 60, Qt::UTC)
                             .toString("yyyy-MM-dd HH:mm")
                             .toStdString()
                       : fmt::format("{:.12g}", value);
        }
        first += feature.width();
    }
    return texts;
}

} // namespace epochscope::studio
