#pragma once

#include "samples/samples.h"
#include "samples/table.h"

namespace epochscope {

/// Arrays of one shape, such as pictures, as their files had them.
struct Images {
    std::vector<unsigned>
        shape;      ///< Of one array. A picture has a height, a width and, in colour, 3 channels.
    Samples pixels; ///< Not yet scaled, and without targets.
    Column labels;  ///< Empty if unknown.
    std::vector<std::string> files = {}; ///< If each has its own.
    std::vector<std::string> notes = {};

    /// The labels as a table of one column.
    [[nodiscard]] Table labelTable() const {
        Table table{.hasHeader = true, .columns = {labels}, .lines = pixels.allRows(), .declaredTargets = 1};
        table.columns[0].name = labels.name.empty() ? "label" : labels.name;
        for (std::uint32_t& line : table.lines) {
            ++line;
        }
        return table;
    }
};

} // namespace epochscope
