#pragma once

#include "experiments/rate_finder.h"
#include "experiments/sweep_plan.h"
#include "export/exporting.h"
#include "project/comparison.h"
#include "studio/studio.h"

namespace epochscope::studio {

/// A project's runs at one moment. Never changed once it is made.
struct RunList {
    explicit RunList(std::vector<RunSummary> listed = {});
    RunList(const RunList&) = delete;
    RunList& operator=(const RunList&) = delete;

    std::vector<RunSummary> runs;
    Comparison comparison;
    std::vector<Plot> effects;
};

/// The studio's work on many runs: their list, sweeps, the rate finder and the report.
class Experiments : public QObject {
    Q_OBJECT

public:
    explicit Experiments(Studio& studio);

    [[nodiscard]] const std::shared_ptr<const RunList>& list() const { return m_list; }
    /// The list is read again only while somebody watches it.
    void setWatched(const QObject* watcher, bool isWatched);
    [[nodiscard]] bool isWatched() const { return !m_watchers.empty(); }

    /// The colour of a contender's curve on the charts, if it has one. The best few have until the user
    /// chooses.
    [[nodiscard]] std::optional<std::size_t> colorOf(const Contender& contender) const;
    void setDrawn(const Contender& contender, bool isDrawn);

    /// One of those below at a time. The first two pause training.
    [[nodiscard]] BackgroundJob& job() { return m_job; }
    [[nodiscard]] const QString& jobText() const { return m_jobText; }
    void sweep(const SweepPlan& plan);
    /// The latest sweep that has runs left to train, or 0.
    [[nodiscard]] std::int64_t unfinishedSweep() const;
    void resumeSweep();
    void findRate();
    void saveReport(const Path& file);
    void exportRun(ExportFormat format, const Path& path);
    void saveAllRuns(const Path& project);

    /// Until the design or the list changes.
    [[nodiscard]] const std::optional<RateTrial>& rateTrial() const { return m_rateTrial; }

signals:
    void changed();
    /// `file` is one that was written, if any.
    void done(const QString& message, const QString& file);

private:
    /// Throws if there is one already.
    void beginJob(const QString& text);
    /// Has `write` make `file` of the current run in the background.
    void writeFromRun(const QString& doing, const Path& file,
                      const std::function<void(Backend&, const Opened&, const Progress&)>& write);
    void reload();
    void take(const std::shared_ptr<const RunList>& list);
    void startSweep(const std::function<std::int64_t(DataShelf&)>& add);
    [[nodiscard]] Device device() const;

    Studio& m_studio;
    std::shared_ptr<const RunList> m_list = std::make_shared<RunList>();
    Path m_project;
    std::set<const QObject*> m_watchers;
    bool m_isStale = false;
    std::map<std::int64_t, bool> m_choices; ///< By a contender's first run, as are the colours.
    std::map<std::int64_t, std::size_t> m_colors;
    std::optional<RateTrial> m_rateTrial;
    QString m_jobText;
    QTimer m_sweepWatch;
    BackgroundJob m_lister;
    BackgroundJob m_job;
};

} // namespace epochscope::studio
