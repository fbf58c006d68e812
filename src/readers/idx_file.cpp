#include "readers/idx_file.h"

#include "network/text.h"
#include "readers/file_stream.h"

#include <QtEndian>
#include <fmt/format.h>

#include <array>
#include <cmath>

namespace epochscope {
namespace {

struct ValueType {
    std::uint8_t code;
    unsigned size;
    float (*read)(const std::uint8_t*);
};

template <class Value> constexpr ValueType valueType(std::uint8_t code) {
    return {code, sizeof(Value),
            [](const std::uint8_t* from) { return static_cast<float>(qFromBigEndian<Value>(from)); }};
}

constexpr std::array valueTypes{valueType<quint8>(0x08), valueType<qint8>(0x09), valueType<qint16>(0x0b),
                                valueType<qint32>(0x0c), valueType<float>(0x0d), valueType<double>(0x0e)};

using Magic = std::array<std::uint8_t, 4>;

const ValueType* typeOf(const Magic& magic) {
    const auto* type = std::ranges::find(valueTypes, magic[2], &ValueType::code);
    return magic[0] == 0 && magic[1] == 0 && type != valueTypes.end() ? type : nullptr;
}

std::vector<unsigned> readShape(FileStream& stream, unsigned rank) {
    std::vector<unsigned> shape(rank);
    if (rank == 0 || stream.read(shape.data(), rank * sizeof(quint32)) != rank * sizeof(quint32)) {
        throw InputError("The IDX header is cut short. Download or write the file again.");
    }
    qFromBigEndian<quint32>(shape.data(), rank, shape.data());
    return shape;
}

InputError wrongSize(const std::vector<unsigned>& shape, std::string_view problem) {
    return InputError(fmt::format("The IDX header promises {} values, but the file {}. It is truncated or "
                                  "its header is wrong: download or write it again.",
                                  fmt::join(shape, "×"), problem));
}

/// Believes the header only as far as the file's size allows.
std::size_t promisedBytes(const std::vector<unsigned>& shape, unsigned valueSize, double mostBytes) {
    double bytes = valueSize;
    for (const unsigned size : shape) {
        bytes *= size;
    }
    if (!(bytes > 0)) {
        throw InputError(
            "The IDX header says that the file holds no values. Give a file with samples in it.");
    }
    if (bytes > mostBytes) {
        throw wrongSize(shape, "is far too small for that");
    }
    if (bytes / valueSize * (valueSize == 1 ? 1 : sizeof(float)) > maxIdxBytes) {
        throw InputError("The IDX data is larger than the limit of " + bytesText(maxIdxBytes) +
                         ". Use fewer samples.");
    }
    return static_cast<std::size_t>(bytes);
}

} // namespace

bool isIdx(const Path& file) {
    Magic magic{};
    return FileStream(file).read(magic.data(), magic.size()) >= 3 && typeOf(magic) != nullptr;
}

IdxArray readIdxArray(const Path& file, const Progress& progress) {
    expectContent(file);
    FileStream stream(file);
    Magic magic{};
    stream.read(magic.data(), magic.size());
    const ValueType* type = typeOf(magic);
    if (type == nullptr) {
        throw InputError("This is not an IDX file.");
    }
    IdxArray array{readShape(stream, magic[3]), {}, {}};
    constexpr double bestDeflateRatio = 1040;
    const std::size_t promised =
        promisedBytes(array.shape, type->size,
                      static_cast<double>(file_size(file)) * (stream.isPacked() ? bestDeflateRatio : 1));

    // Memory is touched only as data really arrives.
    const bool asBytes = type == valueTypes.data();
    array.bytes.reserve(asBytes ? promised : 0);
    std::vector<std::uint8_t> piece(std::min<std::size_t>(promised, 1U << 20U));
    for (std::size_t done = 0; done < promised; done += piece.size()) {
        piece.resize(std::min(piece.size(), promised - done));
        if (stream.read(piece.data(), piece.size()) != piece.size()) {
            throw wrongSize(array.shape, "ends before them");
        }
        if (asBytes) {
            array.bytes.insert(array.bytes.end(), piece.begin(), piece.end());
        }
        for (std::size_t at = 0; !asBytes && at < piece.size(); at += type->size) {
            if (!std::isfinite(array.floats.emplace_back(type->read(&piece[at])))) {
                throw InputError(
                    fmt::format("Value {} is not a finite number. Correct it, or remove the sample.",
                                array.floats.size()));
            }
        }
        progress(static_cast<double>(done) / static_cast<double>(promised));
    }
    if (stream.read(piece.data(), 1) != 0) {
        throw wrongSize(array.shape, "holds more");
    }
    stream.expectIntact();
    return array;
}

} // namespace epochscope
