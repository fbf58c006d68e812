#include "readers/spreadsheets.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QSet>
#include <QXmlStreamReader>

#include <cmath>

namespace epochscope {
namespace {

struct Workbook {
    QString sheetPart;
    QDate firstDay{1899, 12, 30};
    QStringList strings = {};
    QList<bool> styleIsDate = {};
};

/// By its local name, since each writer has its own prefixes.
QString attribute(const QXmlStreamReader& xml, QStringView name) {
    for (const QXmlStreamAttribute& found : xml.attributes()) {
        if (found.name() == name) {
            return found.value().toString();
        }
    }
    return {};
}

/// The text within the current element, without formulas and guides to pronunciation.
QString textWithin(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        if (xml.readNext() == QXmlStreamReader::EndElement) {
            --depth;
        } else if (xml.isStartElement() && (xml.name() == u"t" || xml.name() == u"v")) {
            text += xml.readElementText();
        } else if (xml.isStartElement()) {
            xml.name() == u"rPh" ? xml.skipCurrentElement() : void(++depth);
        }
    }
    return text;
}

Workbook openWorkbook(const ZipArchive& archive, unsigned sheet) {
    Workbook book;
    QStringList relations;
    forEachElement(archive, "xl/workbook.xml", [&](const QXmlStreamReader& xml) {
        if (xml.name() == u"sheet" && !attribute(xml, u"state").contains("idden")) {
            relations << attribute(xml, u"id");
        } else if (const QString mac = attribute(xml, u"date1904"); mac == "1" || mac == "true") {
            book.firstDay = {1904, 1, 1};
        }
        return true;
    });
    if (sheet > relations.size()) {
        refuseSheet(sheet, relations.size());
    }
    forEachElement(archive, "xl/_rels/workbook.xml.rels", [&](const QXmlStreamReader& xml) {
        const QString target = attribute(xml, u"Target");
        book.sheetPart = target.startsWith('/') ? target.mid(1) : "xl/" + target;
        return attribute(xml, u"Id") != relations[sheet - 1];
    });
    return book;
}

QList<bool> readStyles(const ZipArchive& archive) {
    static const QRegularExpression literal(R"("[^"]*"|\[[^\]]*\]|\\.|general)",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression dateLetter("[ymdhs]", QRegularExpression::CaseInsensitiveOption);
    QSet<int> dateFormats{14, 15, 16, 17, 18, 19, 20, 21, 22, 45, 47};
    QList<bool> styles;
    bool inCellStyles = false;
    forEachElement(archive, "xl/styles.xml", [&](const QXmlStreamReader& xml) {
        const int format = attribute(xml, u"numFmtId").toInt();
        inCellStyles = inCellStyles || xml.name() == u"cellXfs";
        if (xml.name() == u"numFmt" && attribute(xml, u"formatCode").remove(literal).contains(dateLetter)) {
            dateFormats << format;
        } else if (xml.name() == u"xf" && inCellStyles) {
            styles << dateFormats.contains(format);
        }
        return true;
    });
    return styles;
}

QString cellText(QXmlStreamReader& xml, const Workbook& book) {
    const QString type = attribute(xml, u"t");
    const bool isDate = book.styleIsDate.value(attribute(xml, u"s").toInt());
    QString text = textWithin(xml);
    if (text.isEmpty() || type == "s") {
        return text.isEmpty() ? text : book.strings.value(text.toLongLong());
    }
    if (type == "b") {
        return text == "0" ? "FALSE" : "TRUE";
    }
    constexpr double lastDay = 2'958'466;
    if (const double days = text.toDouble();
        isDate && (type.isEmpty() || type == "n") && days >= 0 && days < lastDay) {
        const QDateTime moment = book.firstDay.startOfDay(Qt::UTC).addSecs(std::llround(days * 86400));
        return moment.toString(days < 1 ? "HH:mm:ss"
                                        : (days == std::floor(days) ? "yyyy-MM-dd" : "yyyy-MM-ddTHH:mm:ss"));
    }
    return text;
}

/// 27 for "AB12".
std::uint64_t columnOf(const QString& reference) {
    std::uint64_t column = 0;
    for (const QChar letter : QStringView(reference).left(6)) {
        column = letter.isLetter() ? column * 26 + (letter.toUpper().unicode() - 'A' + 1) : column;
    }
    return column - 1;
}

} // namespace

SheetText readXlsx(const ZipArchive& archive, unsigned sheet, const Progress& progress) {
    Workbook book = openWorkbook(archive, sheet);
    if (archive.contains("xl/styles.xml")) {
        book.styleIsDate = readStyles(archive);
    }
    if (archive.contains("xl/sharedStrings.xml")) {
        forEachElement(archive, "xl/sharedStrings.xml", [&](QXmlStreamReader& xml) {
            if (xml.name() == u"si") {
                book.strings << textWithin(xml);
            }
            return true;
        });
    }
    SheetText text;
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    const auto visit = [&](QXmlStreamReader& xml) {
        const QString reference = attribute(xml, u"r");
        if (xml.name() == u"row") {
            row = reference.isEmpty() ? row + 1 : reference.toULongLong();
            column = 0;
        } else if (xml.name() == u"c") {
            column = reference.isEmpty() ? column : columnOf(reference);
            text.put(row - 1, column++, cellText(xml, book));
        }
        return true;
    };
    forEachElement(archive, book.sheetPart, visit, progress);
    return text;
}

} // namespace epochscope
