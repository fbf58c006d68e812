#include "workflow/session.h"

#include "network/finite.h"
#include "training/thinning.h"
#include "workflow/defaults.h"

#include <QCryptographicHash>
#include <QStandardPaths>
#include <QSysInfo>
#include <QtEndian>
#include <fmt/format.h>

namespace epochscope {
namespace {

std::string sha256Of(std::vector<float> weights) {
    qToLittleEndian<float>(weights.data(), std::ssize(weights), weights.data());
    const auto bytes = std::as_bytes(std::span(weights));
    return QCryptographicHash::hash(QByteArrayView(bytes.data(), std::ssize(bytes)),
                                    QCryptographicHash::Sha256)
        .toHex()
        .toStdString();
}

std::vector<float> firstWeightsOf(const Opened& opened) {
    if (opened.design.weights.empty()) {
        return {};
    }
    auto weights = flattened(opened.design.weights, networkOf(opened.design, opened.dataset->encoding));
    if (!weights) {
        throw InputError(
            "The design's weights do not fit its layers. List for each layer its neurons, each with a "
            "weight for every input and then its bias, or leave the weights out.",
            "weights");
    }
    return std::move(*weights);
}

} // namespace

ProgramCache userProgramCache() {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
    return {folder.isEmpty() ? Path() : toPath(folder) / "epochscope" / "programs",
            (QSysInfo::prettyProductName() + ' ' + QSysInfo::kernelVersion()).toStdString()};
}

void prepareDrivers() {
    // PoCL would compile each kernel a second time at its first launch, for no gain.
    constexpr const char* secondCompilation = "POCL_WORK_GROUP_SPECIALIZATION";
    if (!qEnvironmentVariableIsSet(secondCompilation)) {
        qputenv(secondCompilation, "0");
    }
    // PoCL sets this as it starts. Adding a variable then would move the environment under the thread
    // that is loading the data.
    qputenv("HWLOC_PLUGINS_PATH", "/dev/null");
}

RunFacts factsFor(const Dataset& dataset, const TrainingSettings& settings, RunFacts facts) {
    facts.stepsInEpoch =
        stepsPerEpoch(static_cast<std::uint32_t>(dataset.split.training.size()), settings.batch);
    facts.classifies = dataset.encoding.classifies();
    facts.measureScale = measureScale(dataset.encoding);
    facts.isRelative = isMeasureRelative(dataset.encoding);
    std::string outline = std::to_string(dataset.survey.rows);
    for (const ColumnFacts& column : dataset.survey.columns) {
        outline += fmt::format("{} {} {}", column.name, column.range, fmt::join(column.histogram, " "));
    }
    facts.dataOutline = dataset.survey.columns.empty() ? 0 : qChecksum(outline);
    return facts;
}

std::string lastDeviceOf(const SavedRun& run) {
    const auto moved = run.state.history.lastEditOf("device");
    return moved ? moved->value : run.device;
}

Session::Session(Backend& backend, const Opened& opened)
    : Session(backend, opened,
              Run(backend, opened.dataset, networkOf(opened.design, opened.dataset->encoding),
                  opened.design.training, firstWeightsOf(opened))) {}

Session::Session(Backend& backend, const Opened& opened, Run run)
    : m_backend(&backend), m_run(std::move(run)), m_startingDesign(opened.design),
      m_startingDevice(backend.device().name), m_keptMark(mark()) {
    if (opened.run) {
        takeUp(*opened.run);
    }
}

std::vector<Session> Session::flock(Backend& backend, std::span<const Opened> all) {
    std::vector<TrainingSettings> settings(all.size());
    std::ranges::transform(all, settings.begin(),
                           [](const Opened& opened) { return opened.design.training; });
    const auto& dataset = all.front().dataset;
    std::vector<Session> sessions;
    sessions.reserve(all.size());
    for (Run& run :
         Run::flock(backend, dataset, networkOf(all.front().design, dataset->encoding), settings)) {
        sessions.push_back(Session(backend, all[sessions.size()], std::move(run)));
    }
    return sessions;
}

void Session::takeUp(const SavedRun& saved) {
    m_startingDesign = saved.design;
    m_startingDevice = saved.state.model.step > 0 ? saved.device : m_backend->device().name;
    m_number = saved.number;
    m_facts = saved.facts;
    if (!saved.state.model.weights.empty()) {
        // The run's own settings come first, so that any others count as an edit from here on.
        TrainingSettings own = withEdits(saved).training;
        own.batch = m_run.settings().batch;
        const TrainingSettings wanted = m_run.settings();
        m_run.model().retune(own);
        m_run.restore(saved.state);
        retune(wanted);
    }
    if (m_run.step() > 0 && lastDeviceOf(saved) != m_backend->device().name) {
        m_run.markEdit("device", m_backend->device().name);
    }
    // Imported or grown weights follow from no design, so they are news before any step.
    m_keptMark = saved.number == 0 && saved.facts.hasGrown ? std::nullopt : std::optional(mark());
}

bool Session::hasNews() const {
    const bool isOpen = m_number > 0 && m_facts.status != RunStatus::Finished;
    return !m_keptMark || (isOpen ? mark() != *m_keptMark : m_run.revision() != m_keptMark->first);
}

void Session::noteMoment(std::size_t inFlock) {
    const double patience = 50.0 * static_cast<double>(inFlock);
    const std::uint64_t step = m_run.step();
    const std::uint64_t gap = std::max<std::uint64_t>(
        inFlock > 1 ? m_run.totalSteps() / 8 : std::min(step / 6, m_run.totalSteps() / 48), 1);
    if (m_run.diverged() || (m_lastMomentStep && step < *m_lastMomentStep + gap) ||
        m_sinceMoment.seconds() < m_nextMomentSeconds) {
        return;
    }
    m_sinceMoment.restart();
    ModelState state = m_run.model().save();
    m_nextMomentSeconds = patience * m_sinceMoment.seconds();
    m_lastMomentStep = step;
    if (allFinite(state.weights)) {
        m_moments.push_back(std::move(state));
        thinOut(m_moments, checkpointsToKeep(m_moments.back().weights.size()));
    }
}

SavedRun Session::saved() const {
    SavedRun run{m_startingDesign,
                 m_run.dataset().encoding,
                 m_startingDevice,
                 m_run.state(),
                 factsFor(m_run.dataset(), m_run.settings(), m_facts),
                 m_number};
    const bool hasFailed = m_run.diverged() || !allFinite(run.state.model.weights);
    run.facts.status =
        hasFailed ? RunStatus::Diverged : (m_run.isOver() ? RunStatus::Finished : RunStatus::Unfinished);
    run.facts.failure = m_run.failure();
    if (hasFailed) {
        run.state.model = {};
        run.state.bookmark.sinceLastPoint = {};
    }
    return run;
}

SavedRun Session::takeNews() {
    // A finished run stays as it is. Whatever follows is a fork.
    if (m_number > 0 && m_facts.status == RunStatus::Finished && m_keptMark) {
        m_facts = {.parent = Moment{std::exchange(m_number, 0), m_facts.step},
                   .dataChecksum = m_facts.dataChecksum};
    }
    SavedRun run = saved();
    m_facts.status = run.facts.status;
    m_facts.step = m_run.step();
    run.earlier = std::exchange(m_moments, {});
    m_keptMark = mark();
    return run;
}

void Session::noteKept(std::int64_t number) {
    m_number = number;
    ++m_facts.revision;
}

void Session::retune(const TrainingSettings& settings) {
    m_run.retune(settings);
    if (m_run.step() == 0) {
        m_startingDesign.training = settings;
    }
}

void Session::moveTo(Backend& backend) {
    m_run.moveTo(backend);
    m_backend = &backend;
    if (m_run.step() == 0) {
        m_startingDevice = backend.device().name;
    }
}

void Session::follow(const Opened& opened) {
    if (opened.design.data != m_startingDesign.data) {
        m_run.changeData(*m_backend, opened.dataset, opened.design.training.batch);
        m_startingDesign.data = opened.design.data;
    }
    if (opened.design.weights != m_startingDesign.weights) {
        std::map<std::uint64_t, float> weights;
        for (const float weight : firstWeightsOf(opened)) {
            weights.emplace(weights.size(), weight);
        }
        m_run.setWeights(weights);
        m_startingDesign.weights = m_run.step() == 0 ? opened.design.weights : m_startingDesign.weights;
    }
}

Results Session::results(bool withTest) {
    const Dataset& dataset = m_run.dataset();
    const auto measure = [&](const DeviceSamples& part) {
        return measureMetrics(m_run.model(), part, dataset.encoding);
    };
    Results results{measure(m_run.trainingPart()), {}, {}, sha256Of(m_run.model().weights()), {}};
    if (const auto step = m_run.keptStep()) {
        results.keptEpoch = static_cast<double>(*step) / static_cast<double>(m_run.stepsInEpoch());
    }
    if (const auto& validation = m_run.validationPart()) {
        results.validation = measure(*validation);
    }
    if (dataset.test && withTest) {
        results.test = measure(m_backend->upload(dataset.test));
    }
    return results;
}

std::int64_t Session::save(const Path& project) {
    if (m_run.diverged()) {
        throw std::runtime_error(
            "This run diverged, so it has no weights worth saving. Lower the rate and train again.");
    }
    SavedRun run = saved();
    run.number = 0;
    run.facts.parent.reset();
    run.facts.sweep = 0;
    run.facts.dataChecksum = checksumOf(m_run.dataset());
    return addRun(project, run);
}

} // namespace epochscope
