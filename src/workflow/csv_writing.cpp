#include "workflow/csv_writing.h"

#include <QByteArray>
#include <csv.h>

namespace epochscope {

std::string csvQuoted(std::string cell) {
    if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) {
        return cell;
    }
    std::string inQuotes(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(inQuotes.data(), inQuotes.size(), cell.data(), cell.size());
    return inQuotes;
}

std::string csvCell(std::string_view text) {
    bool isNumber = false;
    QByteArray::fromStdString(std::string(text)).toDouble(&isNumber);
    const bool looksLikeFormula = !isNumber && text.find_first_of("=+-@\t\r") == 0;
    return csvQuoted((looksLikeFormula ? "'" : "") + std::string(text));
}

} // namespace epochscope
