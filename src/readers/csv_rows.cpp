#include "readers/csv_rows.h"

#include "network/text.h"

#include <csv.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace epochscope {
namespace {

/// A line of nothing but separators must not take more memory than any table could.
constexpr std::size_t maxCells = 1U << 20U;

/// Turns lines into rows, one at a time, so that no exception has to pass through libcsv.
class RowReader {
public:
    explicit RowReader(char separator) : m_separator(separator) {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, static_cast<unsigned char>(separator));
        csv_set_blk_size(&m_parser, 1U << 20U);
    }
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;
    ~RowReader() { csv_free(&m_parser); }

    /// The row that ends with this line. It has no cells while a quote is open.
    Cells read(std::string_view line) {
        m_cells.clear();
        if (m_isInQuotes || line.find('"') != std::string_view::npos) {
            unquote(line);
        } else {
            cut(line);
        }
        return m_cells;
    }
    [[nodiscard]] bool isInQuotes() const { return m_isInQuotes; }

private:
    /// Without quotes a cell can stay where it is, which is several times as fast as copying it.
    void cut(std::string_view line) {
        for (std::size_t at = 0; at <= line.size() && m_cells.size() < maxCells;) {
            const std::size_t end = std::min(line.find(m_separator, at), line.size());
            m_cells.push_back(trimmed(line.substr(at, end - at)));
            at = end + 1;
        }
    }

    void unquote(std::string_view line) {
        const auto addCell = [](void* text, std::size_t size, void* self) {
            if (auto& cells = static_cast<RowReader*>(self)->m_unquoted; cells.size() < maxCells) {
                cells.emplace_back(trimmed({static_cast<const char*>(text), size}));
            }
        };
        const auto endRow = [](int, void* self) { static_cast<RowReader*>(self)->m_isInQuotes = false; };
        if (!std::exchange(m_isInQuotes, true)) {
            m_unquoted.clear();
        }
        if (csv_parse(&m_parser, line.data(), line.size(), addCell, endRow, this) != line.size() ||
            csv_parse(&m_parser, "\n", 1, addCell, endRow, this) != 1) {
            throw std::bad_alloc();
        }
        if (!m_isInQuotes) {
            m_cells.assign(m_unquoted.begin(), m_unquoted.end());
        }
    }

    char m_separator;
    csv_parser m_parser{};
    bool m_isInQuotes = false;
    std::vector<std::string> m_unquoted;
    std::vector<std::string_view> m_cells;
};

} // namespace

std::optional<std::uint32_t> splitRows(std::string_view text, char separator,
                                       const std::function<bool(Cells, std::uint32_t)>& onRow,
                                       std::uint32_t firstLine) {
    RowReader reader(separator);
    std::uint32_t lastRowLine = firstLine - 1;
    std::size_t feed = 0;
    for (std::size_t at = 0, line = firstLine; at < text.size(); ++line) {
        feed = feed > at ? feed : text.find('\n', at);
        const std::string_view rest = text.substr(at, feed - at);
        const std::string_view content = rest.substr(0, rest.find('\r'));
        at += content.size() + (content.size() + 1 == rest.size() ? 2 : 1);
        const Cells cells = reader.read(content);
        lastRowLine = reader.isInQuotes() ? lastRowLine : static_cast<std::uint32_t>(line);
        if (filledWidth(cells) > 0 && !onRow(cells, lastRowLine)) {
            return std::nullopt;
        }
    }
    return reader.isInQuotes() ? std::optional(lastRowLine) : std::nullopt;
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
