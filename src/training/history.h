#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace epochscope {

struct Reading {
    double loss = 0;
    double measure = 0; ///< Accuracy from 0 to 1, or the mean absolute error of standardised targets.

    bool operator==(const Reading&) const = default;
};

struct HistoryPoint {
    std::uint64_t step = 0;
    double seconds = 0; ///< Spent training, without pauses or waits for the pace.
    Reading training;
    std::optional<Reading> validation;

    bool operator==(const HistoryPoint&) const = default;
};

/// A change that took effect after `step` steps: a live setting, or the device.
struct Edit {
    std::uint64_t step = 0;
    double seconds = 0;
    std::string key;
    std::string value;

    bool operator==(const Edit&) const = default;
};

struct History {
    std::vector<HistoryPoint> points;
    std::vector<Edit> edits;

    [[nodiscard]] std::optional<Edit> lastEditOf(const std::string& key) const {
        const auto last = std::ranges::find(edits.rbegin(), edits.rend(), key, &Edit::key);
        return last == edits.rend() ? std::nullopt : std::optional(*last);
    }

    bool operator==(const History&) const = default;
};

} // namespace epochscope
