#include "workflow/session.h"

#include "workflow/defaults.h"

#include <QCryptographicHash>
#include <QStandardPaths>
#include <QSysInfo>
#include <QtEndian>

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

Session::Session(Backend& backend, const Opened& opened)
    : m_backend(&backend), m_run(backend, opened.dataset, networkOf(opened.design, opened.dataset->encoding),
                                 opened.design.training, firstWeightsOf(opened)),
      m_startingDesign(opened.run ? opened.run->design : opened.design),
      m_startingDevice(opened.run ? opened.run->device : backend.device().name) {
    if (opened.run) {
        m_run.restore(opened.run->state, opened.run->history, opened.run->switches);
    }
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

Results Session::results() {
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
    if (dataset.test) {
        results.test = measure(m_backend->upload(dataset.test));
    }
    return results;
}

std::int64_t Session::save(const Path& project) {
    if (m_run.diverged()) {
        throw std::runtime_error(
            "This run diverged, so it has no weights worth saving. Lower the rate and train again.");
    }
    return addRun(project, {m_startingDesign, m_run.dataset().encoding, m_startingDevice, m_run.history(),
                            m_run.model().save(), m_run.switches()});
}

} // namespace epochscope
