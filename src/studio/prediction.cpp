#include "studio/prediction.h"

#include "network/text.h"
#include "readers/number_format.h"

namespace epochscope::studio {

Table typedCase(const Encoding& encoding, const std::vector<std::string>& texts) {
    Table table{true, std::vector<Column>(encoding.tableColumns), {1}};
    for (std::size_t i = 0; i < texts.size(); ++i) {
        const std::string_view text = trimmed(texts[i]);
        const auto withPoint = NumberFormat{'.'}.read(text);
        // Whether 1,234 has a decimal comma is not for us to guess.
        const bool isAmbiguous = !withPoint && NumberFormat{'.', true}.read(text);
        Column& column = table.columns[encoding.inputs[i].position];
        column.name = encoding.inputs[i].name;
        column.append(text, withPoint.value_or(isAmbiguous ? NAN : NumberFormat{','}.readOrNan(text)));
    }
    for (const auto* others : {&encoding.targets, &encoding.clock}) {
        for (const Feature& other : *others) {
            if (Column& column = table.columns[other.position]; column.size() == 0) {
                column.name = other.name;
                column.append("");
            }
        }
    }
    return table;
}

} // namespace epochscope::studio
