#include "workflow/typed_cases.h"

#include "network/text.h"
#include "readers/number_format.h"

#include <QDateTime>

namespace epochscope {

Table typedCases(const Encoding& encoding, const std::vector<std::vector<std::string>>& cases) {
    Table table{true, std::vector<Column>(encoding.tableColumns), {}};
    for (const auto& texts : cases) {
        table.lines.push_back(0);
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

std::string dateText(double days) {
    return QDateTime::fromSecsSinceEpoch(std::llround(days * 1440) * 60, Qt::UTC)
        .toString("yyyy-MM-dd HH:mm")
        .toStdString();
}

} // namespace epochscope
