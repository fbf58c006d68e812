#include "readers/spreadsheets.h"

#include "readers/csv_table.h"

#include <QBuffer>
#include <QXmlStreamReader>

namespace epochscope {

void forEachElement(const ZipArchive& archive, const QString& part,
                    const std::function<bool(QXmlStreamReader&)>& visit, const Progress& progress) {
    QByteArray bytes = archive.read(part, maxTableBytes / 2);
    QBuffer buffer(&bytes);
    buffer.open(QIODevice::ReadOnly);
    QXmlStreamReader xml(&buffer);
    for (std::size_t tokens = 1; !xml.atEnd(); ++tokens) {
        // No workbook has a document type, whose entities could swell without bound.
        if (xml.readNext() == QXmlStreamReader::DTD) {
            xml.raiseError();
        } else if (xml.isStartElement() && !visit(xml)) {
            return;
        }
        if (tokens % 65536 == 0) {
            progress(static_cast<double>(buffer.pos()) / static_cast<double>(bytes.size()));
        }
    }
    if (xml.hasError()) {
        throw InputError("The workbook is damaged. Open it in a spreadsheet and save it again.");
    }
}

} // namespace epochscope
