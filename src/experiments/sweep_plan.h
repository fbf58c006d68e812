#pragma once

#include "workflow/opening.h"

namespace epochscope {

/// One setting, and the values to try.
struct Variation {
    std::string key;
    std::vector<std::string> values;
    std::optional<std::array<double, 2>> range = {}; ///< In their place, for a random sweep.
};

/// The layers, the activation, and each setting that leaves the task as it is.
const std::vector<SettingInfo>& variableSettings();
/// From "0.001,0.01", "1e-4..0.1", or for layers "64/64,64". Throws an InputError.
Variation parseVariation(const std::string& key, std::string_view values);

struct SweepPlan {
    static constexpr unsigned mostRuns = 10'000;

    std::vector<Variation> variations;
    unsigned seeds = 1;
    unsigned folds = 0;
    unsigned draws = 0; ///< So many choices at random, instead of the whole grid.
    bool stopsEarly = false;

    static Settings<SweepPlan> settings();
    /// Throws an InputError if it makes no sense, or too many.
    [[nodiscard]] std::size_t runCount() const;
};

/// Holds the data that was last asked for. Belongs to one thread.
class DataShelf {
public:
    DataShelf() = default;
    explicit DataShelf(const Opened& opened) : m_source(opened.design.data), m_dataset(opened.dataset) {}
    std::shared_ptr<const Dataset> get(const DataSource& source);

private:
    DataSource m_source;
    std::shared_ptr<const Dataset> m_dataset;
};

/// Adds all of the sweep's runs to the project, yet to start, and returns the sweep's number. `base` is the
/// JSON that `opened` came from: what it leaves out is chosen for each run as it would be for that run alone.
std::int64_t addSweep(const Path& project, const Json& base, const Opened& opened, const SweepPlan& plan,
                      DataShelf& shelf);

} // namespace epochscope
