#pragma once

#include "samples/samples.h"
#include "samples/table.h"

namespace epochscope {

/// Finds cells among classes or categories. Labels that are numbers match by value, so 1 and 1.0 are
/// one class, and words in any letter case unless that tells two apart.
class ClassIndex {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    explicit ClassIndex(const std::vector<std::string>& classes);

    /// The different labels of some rows in order, or nothing if there are more than `most`.
    static std::optional<std::vector<std::string>> collect(const Column& column, const Rows& rows,
                                                           std::size_t most);

    /// Each cell's class, or `none`.
    [[nodiscard]] Rows indicesOf(const Column& column) const;

private:
    std::map<std::string, std::uint32_t> m_byText;
    std::map<double, std::uint32_t> m_byValue;
};

} // namespace epochscope
