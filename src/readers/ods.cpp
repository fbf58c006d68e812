#include "readers/spreadsheets.h"

#include <QXmlStreamReader>

namespace epochscope {
namespace {

std::uint64_t repeats(const QXmlStreamReader& xml, const char* name) {
    return std::max(xml.attributes().value(QLatin1String(name)).toUInt(), 1U);
}

/// The text within the current cell, without its comments.
QString textWithin(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        if (xml.readNext() == QXmlStreamReader::Characters) {
            text += xml.text();
        } else if (xml.isStartElement() && xml.name() == u"annotation") {
            xml.skipCurrentElement();
        } else if (xml.isStartElement()) {
            ++depth;
            text += xml.name() == u"span" || xml.name() == u"a" ? "" : " ";
        } else if (xml.isEndElement()) {
            --depth;
        }
    }
    return text.trimmed();
}

QString cellText(QXmlStreamReader& xml) {
    const QXmlStreamAttributes attributes = xml.attributes();
    const QString shown = textWithin(xml);
    if (attributes.value("office:value-type") == u"boolean") {
        return attributes.value("office:boolean-value").toString().toUpper();
    }
    if (attributes.hasAttribute("office:time-value")) {
        // PT13H05M00S
        return attributes.value("office:time-value")
            .toString()
            .remove("PT")
            .replace('H', ':')
            .replace('M', ':')
            .remove('S');
    }
    const bool isText = attributes.value("office:value-type") == u"string";
    const QStringView value =
        attributes.value(attributes.hasAttribute("office:date-value") ? "office:date-value" : "office:value");
    return isText || value.isEmpty() ? shown : value.toString();
}

/// Reads a row that starts at `row`, and returns the number of the next.
std::uint64_t readRow(QXmlStreamReader& xml, std::uint64_t row, SheetText& text) {
    struct Run {
        std::uint64_t first, end;
        QString text;
    };
    const std::uint64_t end = row + repeats(xml, "table:number-rows-repeated");
    std::vector<Run> runs;
    for (std::uint64_t column = 0; xml.readNextStartElement();) {
        const std::uint64_t first =
            std::exchange(column, column + repeats(xml, "table:number-columns-repeated"));
        if (const QString cell = cellText(xml); !cell.isEmpty()) {
            runs.push_back({first, column, cell});
        }
    }
    // A few bytes of XML can repeat a cell a billion times.
    double bytes = 0;
    for (const Run& run : runs) {
        bytes += static_cast<double>(run.end - run.first) * static_cast<double>(run.text.size() + 2);
        text.expectRoom(end - 1, run.end - 1,
                        (bytes + static_cast<double>(run.end)) * static_cast<double>(end - row));
    }
    for (; row < end && !runs.empty(); ++row) {
        for (const Run& run : runs) {
            for (std::uint64_t column = run.first; column < run.end; ++column) {
                text.put(row, column, run.text);
            }
        }
    }
    return end;
}

} // namespace

SheetText readOds(const ZipArchive& archive, unsigned sheet, const Progress& progress) {
    SheetText text;
    unsigned sheets = 0;
    std::uint64_t row = 0;
    const auto visit = [&](QXmlStreamReader& xml) {
        sheets += xml.name() == u"table" ? 1 : 0;
        if (xml.name() == u"table-row" && sheets == sheet) {
            row = readRow(xml, row, text);
        }
        return sheets <= sheet;
    };
    forEachElement(archive, "content.xml", visit, progress);
    if (sheets < sheet) {
        refuseSheet(sheet, sheets);
    }
    return text;
}

} // namespace epochscope
