#include "export/safetensors.h"

#include "network/text.h"

#include <QFloat16>
#include <QtEndian>
#include <fmt/core.h>

#include <bit>

namespace epochscope {
namespace {

using ReadValue = float (*)(const char*);

std::pair<std::size_t, ReadValue> readerFor(const std::string& type, const std::string& name) {
    static const std::map<std::string, std::pair<std::size_t, ReadValue>> readers{
        {"F64", {8, [](const char* at) { return static_cast<float>(qFromLittleEndian<double>(at)); }}},
        {"F32", {4, [](const char* at) { return qFromLittleEndian<float>(at); }}},
        {"F16",
         {2, [](const char* at) { return float{std::bit_cast<qfloat16>(qFromLittleEndian<quint16>(at))}; }}},
        {"BF16", {2, [](const char* at) {
                      return std::bit_cast<float>(quint32{qFromLittleEndian<quint16>(at)} << 16U);
                  }}}};
    if (!readers.contains(type)) {
        throw InputError(fmt::format("The array {} has the type {}. Save it as floats.",
                                     epochscope::quoted(name), epochscope::quoted(type)));
    }
    return readers.at(type);
}

StoredArray arrayIn(std::string_view data, const std::string& name, const Json& entry) {
    const auto [size, read] = readerFor(entry.at("dtype"), name);
    StoredArray array{entry.at("shape"), {}};
    const std::uint64_t first = entry.at("data_offsets").at(0);
    const std::uint64_t end = entry.at("data_offsets").at(1);
    auto bytes = static_cast<double>(size);
    for (const std::int64_t length : array.shape) {
        bytes *= static_cast<double>(std::max<std::int64_t>(length, 0));
    }
    if (first > end || end > data.size() || bytes != static_cast<double>(end - first)) {
        throw InputError(fmt::format("The array {} is cut short or damaged. Save or copy the file again.",
                                     epochscope::quoted(name)));
    }
    for (std::uint64_t at = first; at < end; at += size) {
        array.values.push_back(read(&data[at]));
    }
    return array;
}

} // namespace

char* SafetensorsWriter::append(const std::string& name, const char* type,
                                const std::vector<std::int64_t>& shape, std::size_t bytes) {
    const std::size_t first = m_data.size();
    m_header[name] = {{"dtype", type}, {"shape", shape}, {"data_offsets", {first, first + bytes}}};
    m_data.resize(first + bytes);
    return m_data.data() + first;
}

void SafetensorsWriter::add(const std::string& name, const std::vector<std::int64_t>& shape,
                            std::span<const float> values) {
    qToLittleEndian<float>(values.data(), std::ssize(values),
                           append(name, "F32", shape, values.size_bytes()));
}

void SafetensorsWriter::add(const std::string& name, const std::vector<std::int64_t>& shape,
                            std::span<const std::uint8_t> values) {
    std::ranges::copy(values, append(name, "U8", shape, values.size()));
}

std::string SafetensorsWriter::finish(const std::map<std::string, std::string>& metadata) const {
    Json header = m_header;
    header["__metadata__"] = metadata;
    header["__metadata__"]["format"] = "pt";
    std::string text = jsonText(header);
    text.resize((text.size() + 7) / 8 * 8, ' ');
    std::string length(sizeof(quint64), '\0');
    qToLittleEndian<quint64>(text.size(), length.data());
    return length + text + m_data;
}

Safetensors readSafetensors(const Path& file) {
    constexpr std::uint64_t mostBytes = 2ULL << 30U;
    constexpr std::uint64_t mostHeaderBytes = 100'000'000;
    const QByteArray content = readBytes(file, mostBytes);
    const std::string_view bytes = viewOf(content);
    const std::uint64_t length =
        bytes.size() > 8 && bytes[8] == '{' ? qFromLittleEndian<quint64>(bytes.data()) : UINT64_MAX;
    if (length > mostHeaderBytes || length + 8 > bytes.size()) {
        throw InputError("This is no safetensors file, or it is cut short. From PyTorch, save a state_dict "
                         "with safetensors.torch.save_file.");
    }
    try {
        std::map<std::string, StoredArray> arrays;
        const Json header = parseJson(bytes.substr(8, length));
        std::uint64_t values = 0;
        for (const auto& item : header.items()) {
            if (item.key() != "__metadata__" && !item.key().ends_with("num_batches_tracked")) {
                values += (arrays[item.key()] = arrayIn(bytes.substr(8 + length), item.key(), item.value()))
                              .values.size();
            }
            if (values > bytes.size()) {
                throw InputError("Its arrays overlap, so it is damaged. Save the file again.");
            }
        }
        const Json metadata = header.value("__metadata__", Json());
        return {std::move(arrays), metadata.is_null() ? Json::object() : metadata};
    } catch (const Json::exception& error) {
        throw InputError(std::string("Its list of arrays is damaged (") + error.what() +
                         "). Save the file again.");
    }
}

} // namespace epochscope
