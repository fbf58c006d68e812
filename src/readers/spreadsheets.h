#pragma once

#include "readers/sheet_text.h"
#include "readers/zip_archive.h"

class QXmlStreamReader;

// One sheet of a workbook, counted from 1. Dates are written like 2024-12-31T23:59:59, and formulas as
// the values that were saved with them. Failures throw an InputError.
namespace epochscope {

SheetText readXlsx(const ZipArchive& archive, unsigned sheet, const Progress& progress);
SheetText readOds(const ZipArchive& archive, unsigned sheet, const Progress& progress);
SheetText readXls(const Path& file, unsigned sheet);

/// Calls `visit` at the start of each element of a part, until it returns false.
void forEachElement(
    const ZipArchive& archive, const QString& part, const std::function<bool(QXmlStreamReader&)>& visit,
    const Progress& progress = [](double) {});

} // namespace epochscope
