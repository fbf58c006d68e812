#include "readers/csv_rows.h"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace epochscope {
namespace {

struct RowSoFar {
    std::vector<std::string> cells; ///< Kept from row to row, with their memory.
    std::size_t count = 0;
    bool complete = false;

    void add(std::string_view text) {
        const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
        while (!text.empty() && isBlank(text.back())) {
            text.remove_suffix(1);
        }
        while (!text.empty() && isBlank(text.front())) {
            text.remove_prefix(1);
        }
        (count++ < cells.size() ? cells[count - 1] : cells.emplace_back()).assign(text);
        // A line of nothing but separators must not take more memory than any table could.
        count = std::min<std::size_t>(count, 1U << 20U);
    }
};

void addCell(void* text, std::size_t size, void* row) {
    static_cast<RowSoFar*>(row)->add({static_cast<const char*>(text), size});
}

void endRow(int, void* row) {
    static_cast<RowSoFar*>(row)->complete = true;
}

} // namespace

std::size_t filledWidth(Cells cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) {
        --width;
    }
    return width;
}

std::optional<std::uint32_t> splitRows(std::string_view text, char separator,
                                       const std::function<bool(Cells, std::uint32_t)>& onRow,
                                       std::uint32_t firstLine) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> release(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser, 1U << 20U);

    // A line at a time, so that rows know their line and no exception has to pass through C.
    RowSoFar row;
    std::uint32_t lastRowLine = firstLine - 1;
    std::size_t feed = 0;
    for (std::size_t at = 0, line = firstLine; at < text.size(); ++line) {
        feed = feed > at ? feed : text.find('\n', at);
        const std::string_view rest = text.substr(at, feed - at);
        const std::string_view content = rest.substr(0, rest.find('\r'));
        at += content.size() + (content.size() + 1 == rest.size() ? 2 : 1);
        if (csv_parse(&parser, content.data(), content.size(), addCell, endRow, &row) != content.size() ||
            csv_parse(&parser, "\n", 1, addCell, endRow, &row) != 1) {
            throw std::bad_alloc();
        }
        if (std::exchange(row.complete, false)) {
            lastRowLine = static_cast<std::uint32_t>(line);
            const Cells cells(row.cells.data(), std::exchange(row.count, 0));
            if (filledWidth(cells) > 0 && !onRow(cells, lastRowLine)) {
                return std::nullopt;
            }
        }
    }
    csv_fini(&parser, addCell, endRow, &row);
    return row.complete ? std::optional(lastRowLine) : std::nullopt;
}

std::string collapseRuns(std::string_view text, std::string_view blanks) {
    std::string collapsed;
    collapsed.reserve(text.size());
    bool inQuotes = false;
    bool inRun = false;
    for (const char c : text) {
        const bool endsLine = c == '\n' || c == '\r';
        if (!inQuotes && blanks.find(c) != std::string_view::npos) {
            inRun = !collapsed.empty() && collapsed.back() != '\n' && collapsed.back() != '\r';
            continue;
        }
        if (std::exchange(inRun, false) && !endsLine) {
            collapsed += '\t';
        }
        inQuotes = inQuotes != (c == '"') && !endsLine;
        collapsed += c;
    }
    return collapsed;
}

} // namespace epochscope
