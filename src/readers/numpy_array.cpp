#include "readers/numpy_array.h"

#include "network/input_error.h"

#include <QFloat16>
#include <QRegularExpression>
#include <QStringDecoder>
#include <QtEndian>

#include <bit>
#include <map>

namespace epochscope {
namespace {

using Reader = double (*)(const char*);

template <class Value, class Bits = Value> Reader readerOf(bool isBigEndian) {
    if (isBigEndian) {
        return [](const char* at) {
            return static_cast<double>(std::bit_cast<Value>(qFromBigEndian<Bits>(at)));
        };
    }
    return
        [](const char* at) { return static_cast<double>(std::bit_cast<Value>(qFromLittleEndian<Bits>(at))); };
}

Reader readerFor(const QString& type, bool big) {
    const std::map<QString, Reader> readers{
        {"b1", readerOf<quint8>(big)}, {"u1", readerOf<quint8>(big)},
        {"i1", readerOf<qint8>(big)},  {"u2", readerOf<quint16>(big)},
        {"i2", readerOf<qint16>(big)}, {"u4", readerOf<quint32>(big)},
        {"i4", readerOf<qint32>(big)}, {"u8", readerOf<quint64>(big)},
        {"i8", readerOf<qint64>(big)}, {"f2", readerOf<qfloat16, quint16>(big)},
        {"f4", readerOf<float>(big)},  {"f8", readerOf<double>(big)}};
    const auto found = readers.find(type);
    return found == readers.end() ? nullptr : found->second;
}

QRegularExpressionMatch entry(const QString& header, const char* key, const char* value) {
    return QRegularExpression(QString(R"(['"]%1['"]\s*:\s*%2)").arg(key, value)).match(header);
}

InputError damaged() {
    return InputError("The NumPy array is empty, cut short or damaged. Save it again.");
}

} // namespace

NumpyArray::NumpyArray(QByteArray file) : m_file(std::move(file)) {
    constexpr qsizetype lengthAt = 8;
    if (m_file.size() < lengthAt + 4 || !m_file.startsWith(QByteArrayView(magic))) {
        throw damaged();
    }
    const bool isShort = m_file[6] == 1;
    const qsizetype length = isShort ? qFromLittleEndian<quint16>(m_file.constData() + lengthAt)
                                     : qFromLittleEndian<quint32>(m_file.constData() + lengthAt);
    m_start = lengthAt + (isShort ? 2 : 4) + length;
    const QString header = QString::fromLatin1(
        m_file.mid(static_cast<qsizetype>(m_start) - length, std::min<qsizetype>(length, 1 << 16)));

    const auto type = entry(header, "descr", R"(['"]([<>|=]?)([a-zA-Z])(\d{1,4})['"])");
    m_isBigEndian = type.captured(1) == ">";
    m_kind = type.hasMatch() ? type.captured(2).front().toLatin1() : '\0';
    m_size = type.captured(3).toUInt() * (m_kind == 'U' ? 4 : 1);
    m_read = readerFor(type.captured(2) + type.captured(3), m_isBigEndian);
    if (m_size == 0 || (m_read == nullptr && !holdsText())) {
        throw InputError("The NumPy array holds Python objects, records or another unusual type. Save it "
                         "with numbers, such as by astype(float).");
    }
    m_isFortran = entry(header, "fortran_order", "True").hasMatch();
    const std::size_t room =
        m_start < static_cast<std::size_t>(m_file.size()) ? (m_file.size() - m_start) / m_size : 0;
    for (const QString& side : entry(header, "shape", R"(\(([^)]*)\))")
                                   .captured(1)
                                   .remove(' ')
                                   .remove('L')
                                   .split(',', Qt::SkipEmptyParts)) {
        m_shape.push_back(side.toULongLong());
        if (m_shape.back() == 0 || m_shape.back() > room / m_count || m_shape.size() > 32) {
            throw damaged();
        }
        m_count *= m_shape.back();
    }
    if (m_shape.empty()) {
        throw damaged();
    }
}

const char* NumpyArray::itemAt(std::size_t index) const {
    std::size_t place = m_isFortran ? 0 : index;
    for (auto side = m_shape.rbegin(); m_isFortran && side != m_shape.rend(); ++side) {
        place = place * *side + index % *side;
        index /= *side;
    }
    return m_file.constData() + m_start + place * m_size;
}

std::string NumpyArray::text(std::size_t index) const {
    const auto wide = m_isBigEndian ? QStringDecoder::Utf32BE : QStringDecoder::Utf32LE;
    const QString text = QStringDecoder(m_kind == 'U' ? wide : QStringDecoder::Utf8)(
        QByteArrayView(itemAt(index), static_cast<qsizetype>(m_size)));
    return text.left(text.indexOf(QChar::Null)).toStdString();
}

} // namespace epochscope
