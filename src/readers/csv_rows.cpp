#include "readers/csv_rows.h"

#include "network/input_error.h"
#include "network/text.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace epochscope {
namespace {

struct RowSoFar {
    Cells cells;
    bool complete = false;
};

void addCell(void* text, std::size_t size, void* row) {
    static_cast<RowSoFar*>(row)->cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
}

void endRow(int, void* row) {
    static_cast<RowSoFar*>(row)->complete = true;
}

} // namespace

std::size_t filledWidth(const Cells& cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) {
        --width;
    }
    return width;
}

void splitRows(std::string_view text, char separator,
               const std::function<bool(const Cells&, std::uint32_t)>& onRow) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> release(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser, 1U << 20U);

    // A line at a time, so that rows know their line and no exception has to pass through C.
    RowSoFar row;
    std::uint32_t lastRowLine = 0;
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        const auto length = static_cast<std::size_t>(
            std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin());
        if (csv_parse(&parser, text.data(), length, addCell, endRow, &row) != length ||
            csv_parse(&parser, "\n", 1, addCell, endRow, &row) != 1) {
            throw std::bad_alloc();
        }
        text.remove_prefix(std::min(text.size(), length + (text.substr(length, 2) == "\r\n" ? 2 : 1)));
        if (row.complete) {
            if (filledWidth(row.cells) > 0 && !onRow(row.cells, line)) {
                return;
            }
            row.cells.clear();
            row.complete = false;
            lastRowLine = line;
        }
    }
    csv_fini(&parser, addCell, endRow, &row);
    if (row.complete) {
        throw InputError(fmt::format("A quote that opens after line {} is never closed. The file may be "
                                     "truncated; otherwise close or remove the quote.",
                                     lastRowLine));
    }
}

} // namespace epochscope
