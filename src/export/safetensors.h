#pragma once

#include "network/json.h"
#include "readers/files.h"

#include <map>

namespace epochscope {

class SafetensorsWriter {
public:
    void add(const std::string& name, const std::vector<std::int64_t>& shape, std::span<const float> values);
    void add(const std::string& name, const std::vector<std::int64_t>& shape,
             std::span<const std::uint8_t> values);
    /// Floats must have come before bytes, to stay aligned.
    [[nodiscard]] std::string finish(const std::map<std::string, std::string>& metadata = {}) const;

private:
    char* append(const std::string& name, const char* type, const std::vector<std::int64_t>& shape,
                 std::size_t bytes);

    Json m_header = Json::object();
    std::string m_data;
};

struct StoredArray {
    std::vector<std::int64_t> shape;
    std::vector<float> values;
};

struct Safetensors {
    std::map<std::string, StoredArray> arrays; ///< Without PyTorch's counters.
    std::map<std::string, std::string> metadata;
};

/// Reads arrays of 16, 32 or 64-bit floats. Throws an InputError.
Safetensors readSafetensors(const Path& file);

} // namespace epochscope
