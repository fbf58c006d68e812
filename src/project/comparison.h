#pragma once

#include "project/saved_run.h"

namespace epochscope {

/// The middle of some figures, and the band that holds eight in ten of them.
struct Band {
    double low = 0;
    double median = 0;
    double high = 0;
};
/// There must be one at least.
Band bandOf(std::vector<double> figures);

/// Runs that differ only in their seed or their fold.
struct Contender {
    std::map<std::string, std::string> settings; ///< All of them, by key.
    std::vector<const RunSummary*> runs;
    /// Those that its score rests on: the latest of each seed and fold, and only finished ones if it has any.
    std::vector<const RunSummary*> counted;
    std::optional<Band> score; ///< In validation: the accuracy in percent, or the mean error.

    /// A sweep's runs that are cut short rank after its others. Outside a sweep people stop when they have
    /// seen enough.
    [[nodiscard]] bool hasRunItsCourse() const {
        return !counted.empty() &&
               (counted.front()->facts.status == RunStatus::Finished || counted.front()->facts.sweep == 0);
    }
    [[nodiscard]] std::size_t count(RunStatus status) const;
    /// Of those that count, or else the latest. Among folds it is the middle one.
    [[nodiscard]] const RunSummary& best() const;
    /// "2 diverged", or nothing if all its runs have finished.
    [[nodiscard]] std::string troubles() const;
};

/// Points into the runs that it is given, which must outlive it.
class Comparison {
public:
    explicit Comparison(std::span<const RunSummary> runs);

    /// The best first, of those that were scored on the same samples as the latest run. Others follow.
    [[nodiscard]] const std::vector<Contender>& contenders() const { return m_contenders; }
    /// The settings in which they differ.
    [[nodiscard]] const std::vector<std::string>& keys() const { return m_keys; }
    /// "rate 0.01, layers 64,64".
    [[nodiscard]] std::string labelOf(const Contender& contender) const;
    /// Whether it has a score, on the same samples but for what `apartFrom` changes.
    [[nodiscard]] bool isRivalOfBest(const Contender& contender, std::string_view apartFrom = {}) const;
    /// The best run of the best contender. Null if none has a score.
    [[nodiscard]] const RunSummary* winner() const;
    /// Which is best, and whether that is more than luck.
    [[nodiscard]] std::string verdict() const;

private:
    std::vector<Contender> m_contenders;
    std::vector<std::string> m_keys;
};

/// Whether a setting changes the samples that a run is scored on.
bool changesSamples(std::string_view key);

/// A run's validation score as `Contender::score` has it, and as text.
std::optional<double> scoreOf(const RunSummary& run);
std::string scoreText(double score, bool classifies);

} // namespace epochscope
