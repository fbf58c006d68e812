#include "readers/spreadsheets.h"

#include <QFile>
#include <QLocale>
#include <freexl.h>

namespace epochscope {
namespace {

void check(int status) {
    if (status != FREEXL_OK) {
        throw InputError(
            "The workbook is damaged, locked with a password, or too old. Save it again as xlsx or CSV.");
    }
}

QString cellText(const FreeXL_CellValue& cell) {
    switch (cell.type) {
    case FREEXL_CELL_INT:
        return QString::number(cell.value.int_value);
    case FREEXL_CELL_DOUBLE:
        return QString::number(cell.value.double_value, 'g', QLocale::FloatingPointShortest);
    case FREEXL_CELL_NULL:
        return {};
    default:
        return QString::fromUtf8(cell.value.text_value);
    }
}

} // namespace

SheetText readXls(const Path& file, unsigned sheet) {
    const void* book = nullptr;
    const int status = freexl_open(QFile::encodeName(qString(file)).constData(), &book);
    const std::unique_ptr<const void, decltype(&freexl_close)> release(book, freexl_close);
    check(status);
    unsigned sheets = 0;
    check(freexl_get_info(book, FREEXL_BIFF_SHEET_COUNT, &sheets));
    if (sheet > sheets) {
        refuseSheet(sheet, sheets);
    }
    check(freexl_select_active_worksheet(book, static_cast<unsigned short>(sheet - 1)));
    unsigned rows = 0;
    unsigned short columns = 0;
    check(freexl_worksheet_dimensions(book, &rows, &columns));
    SheetText text;
    for (unsigned row = 0; row < rows; ++row) {
        for (unsigned short column = 0; column < columns; ++column) {
            FreeXL_CellValue cell{};
            check(freexl_get_cell_value(book, row, column, &cell));
            text.put(row, column, cellText(cell));
        }
    }
    return text;
}

} // namespace epochscope
