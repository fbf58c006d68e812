#include "studio/experiments.h"

#include "experiments/effects.h"
#include "experiments/model_report.h"
#include "experiments/sweep.h"

#include <QDir>

namespace epochscope::studio {
namespace {

std::vector<RunSummary> runsIn(const Path& project) {
    return exists(project) && file_size(project) > 0 ? listRuns(project) : std::vector<RunSummary>();
}

} // namespace

RunList::RunList(std::vector<RunSummary> listed)
    : runs(std::move(listed)), comparison(runs), effects(effectsOf(comparison)) {}

Experiments::Experiments(Studio& studio) : m_studio(studio) {
    connect(&studio, &Studio::projectChanged, this, &Experiments::reload);
    connect(&studio, &Studio::designChanged, this, [this] {
        if (std::exchange(m_rateTrial, std::nullopt)) {
            emit changed();
        }
    });
    connect(&m_lister, &BackgroundJob::failed, &studio, &Studio::refused);
    connect(&m_job, &BackgroundJob::failed, &studio, &Studio::refused);
    m_sweepWatch.setInterval(1000);
    connect(&m_sweepWatch, &QTimer::timeout, this, [this] {
        reload();
        // A sweep that is cancelled still saves, so one more look follows its end.
        if (!m_job.isBusy()) {
            m_sweepWatch.stop();
        }
    });
}

void Experiments::setWatched(const QObject* watcher, bool isWatched) {
    isWatched ? void(m_watchers.insert(watcher)) : void(m_watchers.erase(watcher));
    if (m_isStale) {
        reload();
    }
    emit changed();
}

void Experiments::reload() {
    if (std::exchange(m_project, m_studio.project()) != m_project) {
        m_lister.cancel();
        m_job.cancel();
        m_choices.clear();
        take(std::make_shared<RunList>());
    }
    m_isStale = !isWatched() || m_lister.isBusy();
    if (!m_isStale) {
        m_lister.start([project = m_project](
                           const Progress&) { return std::make_shared<const RunList>(runsIn(project)); },
                       [this](const auto& list) {
                           take(list);
                           if (m_isStale) {
                               QTimer::singleShot(200, this, &Experiments::reload);
                           }
                       });
    }
}

void Experiments::take(const std::shared_ptr<const RunList>& list) {
    constexpr std::size_t usuallyDrawn = 6;
    m_list = list;
    std::set<std::int64_t> drawn;
    for (std::size_t place = 0; const Contender& contender : list->comparison.contenders()) {
        const std::int64_t first = contender.runs.front()->number;
        const bool isUsual = place++ < usuallyDrawn && list->comparison.isRivalOfBest(contender);
        if (m_choices.contains(first) ? m_choices.at(first) : isUsual) {
            drawn.insert(first);
        }
    }
    // A curve keeps its colour for as long as it is drawn.
    std::erase_if(m_colors, [&](const auto& entry) { return !drawn.contains(entry.first); });
    for (const std::int64_t first : drawn) {
        std::size_t color = 0;
        while (std::ranges::any_of(m_colors, [&](const auto& entry) { return entry.second == color; })) {
            ++color;
        }
        m_colors.try_emplace(first, color);
    }
    emit changed();
}

std::optional<std::size_t> Experiments::colorOf(const Contender& contender) const {
    const auto found = m_colors.find(contender.runs.front()->number);
    return found == m_colors.end() ? std::nullopt : std::optional(found->second);
}

void Experiments::setDrawn(const Contender& contender, bool isDrawn) {
    m_choices[contender.runs.front()->number] = isDrawn;
    take(m_list);
}

void Experiments::beginJob(const QString& text) {
    if (m_job.isBusy()) {
        throw InputError(
            tr("Something else is under way: %1 Wait for it, or cancel it.").arg(m_jobText).toStdString());
    }
    m_jobText = text;
}

Device Experiments::device() const {
    if (!m_studio.deviceIndex()) {
        throw InputError("There is no OpenCL device to train on.");
    }
    return m_studio.devices().at(m_studio.deviceIndex().value());
}

void Experiments::sweep(const SweepPlan& plan) {
    startSweep([plan, project = m_studio.project(),
                opened = Opened{m_studio.design(), m_studio.dataset(), nullptr}](DataShelf& shelf) {
        Json base = designJson(opened.design);
        // Each optimiser gets its own usual rate, unless the user has chosen one.
        if (std::ranges::count(plan.variations, "optimizer", &Variation::key) > 0 &&
            opened.design.training.rate == defaultRate(opened.design.training.optimizer)) {
            base["training"].erase("rate");
            base["training"].erase("l2");
        }
        return addSweep(project, base, opened, plan, shelf);
    });
}

std::int64_t Experiments::unfinishedSweep() const {
    std::int64_t sweep = 0;
    for (const RunSummary& run : m_list->runs) {
        sweep = run.facts.sweep > 0 && run.facts.status == RunStatus::Unfinished ? run.facts.sweep : sweep;
    }
    return sweep;
}

void Experiments::resumeSweep() {
    startSweep([sweep = unfinishedSweep()](DataShelf&) { return sweep; });
}

void Experiments::startSweep(const std::function<std::int64_t(DataShelf&)>& add) {
    m_studio.setTraining(false);
    // The sweep must come after the current run, so that it is the project's latest.
    m_studio.onceKept([this, add] {
        m_rateTrial.reset();
        beginJob(tr("Sweeping…"));
        m_job.start(
            [add, device = device(), project = m_studio.project(),
             opened = Opened{m_studio.design(), m_studio.dataset(), nullptr}](const Progress& progress) {
                DataShelf shelf(opened);
                const std::int64_t sweep = add(shelf);
                Backend backend(device, userProgramCache());
                runSweep(backend, project, sweep, shelf, progress);
                return runsOfSweep(project, sweep);
            },
            [this, run = m_studio.snapshot().run](const std::vector<RunSummary>& runs) {
                const Comparison comparison(runs);
                const RunSummary* winner = comparison.winner();
                // Whoever has gone on to something else meanwhile is left to it.
                const bool opens =
                    winner != nullptr && m_studio.snapshot().run == run && !m_studio.isTraining();
                const auto tell = [this,
                                   text = winner == nullptr
                                              ? tr("Every run of the sweep diverged. Try lower rates.")
                                              : (opens ? tr("The sweep has finished, and its winner, run %1, "
                                                            "is open with its settings.")
                                                       : tr("The sweep has finished. Its winner is run %1."))
                                                    .arg(winner->number)] { emit done(text, {}); };
                reload();
                opens ? m_studio.openRun(*winner, tell) : tell();
            });
        m_sweepWatch.start();
    });
}

void Experiments::findRate() {
    m_studio.attempt([&] {
        m_studio.setTraining(false);
        beginJob(tr("Trying rates…"));
        m_job.start(
            [device = device(),
             opened = Opened{m_studio.design(), m_studio.dataset(), nullptr}](const Progress& progress) {
                Backend backend(device, userProgramCache());
                return epochscope::findRate(backend, opened, progress);
            },
            [this](const RateTrial& trial) {
                m_rateTrial = trial;
                emit changed();
            });
    });
}

void Experiments::saveReport(const Path& file) {
    writeFromRun(tr("Writing the report…"), file,
                 [file, project = m_studio.project()](Backend& backend, const Opened& opened,
                                                      const Progress& progress) {
                     expectHarmless(file, opened.design);
                     Session session(backend, opened);
                     writeFile(file, modelReport(session, runsIn(project), progress));
                 });
}

void Experiments::exportRun(ExportFormat format, const Path& path) {
    writeFromRun(tr("Exporting…"), path, [=](Backend& backend, const Opened& opened, const Progress&) {
        epochscope::exportRun(*opened.run, opened.dataset.get(), format, path,
                              [&]() -> Backend& { return backend; });
    });
}

void Experiments::writeFromRun(const QString& doing, const Path& file,
                               const std::function<void(Backend&, const Opened&, const Progress&)>& write) {
    const auto start = [=, this](const Opened& opened, const Device& device) {
        beginJob(doing);
        m_job.start(
            [=](const Progress& progress) {
                Backend backend(device, userProgramCache());
                write(backend, opened, progress);
                return qString(file);
            },
            [this](const QString& name) {
                emit done(tr("Saved %1.").arg(QDir::toNativeSeparators(name)) +
                              (QDir(name).exists("samples.safetensors")
                                   ? tr(" Its samples.safetensors holds your training data.")
                                   : QString()),
                          name);
            });
    };
    m_studio.ask(
        [start](Session& session) {
            const auto run = std::make_shared<const SavedRun>(session.saved());
            return std::bind_front(start, Opened{withEdits(*run), session.run().sharedDataset(), run},
                                   session.backend().device());
        },
        [this](const Refusal& refusal) { emit m_studio.refused(refusal); });
}

void Experiments::saveAllRuns(const Path& project) {
    m_studio.setTraining(false);
    m_studio.onceKept([this, project] {
        beginJob(tr("Saving the runs…"));
        m_job.start(
            [from = m_studio.project(), project](const Progress&) -> std::optional<std::int64_t> {
                if (runsIn(from).empty()) {
                    throw InputError("There are no runs to save yet.");
                }
                if (exists(project) && equivalent(from, project)) {
                    return std::nullopt;
                }
                return copyRuns(from, project) - countRuns(from);
            },
            [this, project, before = m_studio.wishCount()](std::optional<std::int64_t> shift) {
                // What was done while they were copied is not in the copy.
                const bool moves = shift && m_studio.wishCount() == before;
                if (moves) {
                    m_studio.moveRuns(project, *shift);
                }
                emit done(
                    (moves ? tr("Saved all runs in %1. New ones go there too.") : tr("Saved all runs in %1."))
                        .arg(QDir::toNativeSeparators(qString(project))),
                    qString(project));
            });
    });
}

} // namespace epochscope::studio
