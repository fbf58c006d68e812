#pragma once

#include "samples/table.h"

#include <map>

namespace epochscope {

/// Finds a cell's class. Labels that are numbers match by value, so 1 and 1.0 are one class.
class ClassIndex {
public:
    explicit ClassIndex(const std::vector<std::string>& classes);

    /// The different labels of a column in order, or nothing if there are more than `most`.
    static std::optional<std::vector<std::string>> collect(const Column& column, std::size_t rows,
                                                           std::size_t most);

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view text,
                                                    std::optional<double> number) const;

private:
    std::map<std::string, std::uint32_t, std::less<>> m_byText;
    std::map<double, std::uint32_t> m_byValue;
};

} // namespace epochscope
