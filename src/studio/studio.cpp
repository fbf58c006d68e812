#include "studio/studio.h"

#include "opencl/driver_advice.h"
#include "samples/drawn.h"
#include "studio/experiments.h"
#include "studio/layer_outline.h"
#include "studio/recovery.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

#include <fmt/format.h>

namespace epochscope::studio {

Studio::Studio(const std::string& device) : m_experiments(std::make_unique<Experiments>(*this)) {
    connect(&m_document, &Document::edited, this, &Studio::followEdit);
    connect(&m_loader, &BackgroundJob::failed, this, &Studio::refused);
    connect(&m_questioner, &BackgroundJob::failed, this, &Studio::predictionFailed);
    connect(&m_trainer, &Trainer::published, this, &Studio::receive);
    connect(&m_trainer, &Trainer::saved, this, &Studio::runSaved);
    connect(&m_trainer, &Trainer::refused, this, &Studio::passOn);
    connect(&m_trainer, &Trainer::goalMet, this, [this](const QString& project, std::size_t step) {
        if (m_progress && m_progress->assignment().project == toPath(project)) {
            m_progress->setMet(step);
            emit lessonChanged();
        }
    });
    connect(&m_trainer, &Trainer::kept, this, &Studio::projectChanged);
    m_draftTimer.setSingleShot(true);
    m_draftTimer.setInterval(500);
    connect(&m_draftTimer, &QTimer::timeout, this, [this] {
        attempt([&] { design().lesson ? m_draft.clear() : m_draft.write(design(), m_project); });
    });
    listDevices(device);
}

Studio::~Studio() = default;

void Studio::listDevices(const std::string& wanted) {
    const auto list = [](const Progress&) {
        auto devices = epochscope::listDevices();
        auto advice =
            devices.empty() ? noDeviceMessage() : fmt::to_string(fmt::join(driverAdvice(devices), " "));
        return std::pair(std::move(devices), std::move(advice));
    };
    m_deviceLister.start(list, [this, wanted](const auto& found) {
        m_devices = found.first;
        m_deviceAdvice = QString::fromStdString(found.second);
        if (m_devices.empty()) {
            emit devicesChanged();
            return;
        }
        try {
            chooseDevice(epochscope::chooseDevice(m_devices, wanted));
        } catch (const InputError& error) {
            chooseDevice(epochscope::chooseDevice(m_devices, "auto"));
            emit refused(Refusal(error));
        }
    });
}

void Studio::chooseDevice(std::size_t index) {
    m_deviceIndex = index;
    m_trainer.wish([&](Wishes& wishes) { wishes.device = m_devices.at(index); });
    emit devicesChanged();
}

void Studio::passOn(const Refusal& refusal) {
    // A run that could not move stays where it was, and so must the choice.
    const auto running = std::ranges::find(m_devices, m_snapshot->device.id, &Device::id);
    if (refusal.field == "device" && running != m_devices.end()) {
        chooseDevice(static_cast<std::size_t>(running - m_devices.begin()));
    }
    emit refused(refusal);
}

void Studio::announceDesign(bool hasNewData) {
    if (isOpen() && !m_draftTimer.isActive()) {
        m_draftTimer.start();
    }
    if (design().hopfield) {
        emit hopfieldChanged();
        return;
    }
    if (hasNewData) {
        emit datasetChanged();
    }
    emit designChanged();
}

void Studio::announceAll() {
    emit devicesChanged();
    announceDesign(true);
    emit lessonChanged();
    emit runChanged();
}

void Studio::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        emit refused(Refusal(error));
    }
}

void Studio::keepUnsavedDesign() {
    // A lesson remembers its own progress.
    if (!m_document.undoStack().isClean() && !design().lesson) {
        attempt([&] { saveDesign(design(), newRecoveryFile(design(), ".json")); });
    }
}

void Studio::edit(const QString& editName, Design edited, std::shared_ptr<const Dataset> data) {
    if (!edited.weights.empty()) {
        const Network network = networkOf(edited, (data ? data : dataset())->encoding);
        const bool drawsAnew = edited.weights == design().weights &&
                               (edited.training.seed != design().training.seed ||
                                edited.training.initialization != design().training.initialization);
        if (drawsAnew || Outline(network).brokenLayer() || !flattened(edited.weights, network)) {
            edited.weights.clear();
        }
    }
    if (const auto lock =
            edited.lesson ? brokenLock(*edited.lesson, m_opened.design, edited) : std::nullopt) {
        announceDesign(true);
        emit refused(Refusal(InputError("This lesson keeps that as it is: " + *lock + ".")));
        return;
    }
    m_document.edit(editName, edited, std::move(data));
}

void Studio::changeData(const QString& editName, const DataSource& source) {
    const auto read = [source](const Progress& progress) {
        DataSource copy = source;
        return std::make_shared<const Dataset>(loadDataset(copy, progress));
    };
    m_loader.start(read, [this, editName, source](const auto& loaded) {
        const bool isOtherSource = source.source != design().data.source;
        const auto isToy = [](Source kind) { return kind < Source::Shapes || isDrawn(kind); };
        const bool isOtherKind = (isOtherSource && !(isToy(source.source) && isToy(design().data.source))) ||
                                 loaded->encoding.replicates != dataset()->encoding.replicates;
        Design edited = isOtherKind ? designFor(source, *loaded, Json::object()) : design();
        edited.data = source;
        edited.lesson = design().lesson;
        if (isOtherSource && !edited.lesson) {
            edited.title = describe(source.source).label;
            edited.about = describe(source.source).help;
        }
        if (const bool classifies = loaded->encoding.classifies();
            classifies != dataset()->encoding.classifies() ||
            (edited.training.loss == Loss::Perceptron && loaded->encoding.classes.size() > 2)) {
            edited.training.loss = defaultLoss(classifies);
            edited.output = defaultOutput(edited.training.loss, classifies);
        }
        edit(editName, edited, loaded);
        if (isOtherKind) {
            setPace(edited.pace);
        }
    });
}

void Studio::changeTraining(const QString& editName, const TrainingSettings& settings) {
    const TrainingSettings& before = design().training;
    Design edited = design();
    edited.training = settings;
    if (helps() && accessTo("rate") == Access::Open && settings.rate == before.rate &&
        settings.rate == defaultRate(before.optimizer)) {
        edited.training.rate = defaultRate(settings.optimizer);
    }
    if (settings.loss != before.loss) {
        edited.output = defaultOutput(settings.loss, dataset()->encoding.classifies());
    }
    try {
        validateLoss(networkOf(edited, dataset()->encoding));
        edit(editName, edited);
    } catch (const InputError& error) {
        emit designChanged();
        emit refused(Refusal(error));
    }
}

void Studio::changeLayers(const QString& editName, const std::vector<Layer>& hidden) {
    Design edited = design();
    edited.hidden = hidden;
    edit(editName, edited);
}

void Studio::changePoints(const QString& editName,
                          const std::function<void(std::vector<DrawnPoint>&)>& change) {
    Design edited = design();
    static_cast<DataSettings&>(edited.data) = asDrawn(edited.data, *dataset());
    const auto before = edited.data.points;
    change(edited.data.points);
    attempt([&] {
        if (edited.data.points.size() > DrawnPoint::most) {
            throw InputError(
                fmt::format("A drawing can have at most {} points. Erase some first.", DrawnPoint::most));
        }
        if (edited.data.points != before && !edited.data.points.empty()) {
            const auto drawn = std::make_shared<const Dataset>(prepareDrawn(edited.data));
            validateLoss(networkOf(edited, drawn->encoding));
            edit(editName, edited, drawn);
        }
    });
}

TypedWeights Studio::currentWeights() const {
    return m_snapshot->weights.empty() ? TypedWeights() : typedFrom(m_snapshot->weights, m_network.value());
}

void Studio::setWeight(std::uint64_t place, float weight) {
    if (m_snapshot->step > 0 || m_snapshot->weights.empty() || !m_snapshot->neuronsOff.empty()) {
        changeByHand([=](Run& run) { run.setWeights({{place, weight}}); });
        return;
    }
    // The design is ahead of the snapshot while a slider moves.
    auto weights = flattened(design().weights, m_network.value()).value_or(m_snapshot->weights);
    weights.at(place) = weight;
    Design edited = design();
    edited.weights = typedFrom(weights, *m_network);
    edit(tr("Type Weights"), edited);
}

void Studio::changeByHand(const std::function<void(Run&)>& change) {
    if (accessTo("weights") == Access::Open) {
        m_trainer.wish([&](Wishes& wishes) { wishes.changesByHand.push_back(change); });
    }
}

bool Studio::canFollowLive(const Design& before) const {
    const Design& now = design();
    const Snapshot& run = *m_snapshot;
    if (now.hopfield || networkOf(now, dataset()->encoding) != m_network ||
        !now.training.differsOnlyLive(before.training) || run.state > Snapshot::State::Finished) {
        return false;
    }
    if (now.weights != before.weights && (now.weights.empty() || run.step > 0 || m_training)) {
        return false;
    }
    DataSource painted = before.data;
    painted.source = now.data.source;
    painted.points = now.data.points;
    const std::uint64_t steps =
        stepsPerEpoch(static_cast<std::uint32_t>(dataset()->split.training.size()), now.training.batch) *
        now.training.epochs;
    return now.data == before.data ||
           (isDrawn(now.data.source) && now.data == painted && run.step < steps && !isOver());
}

void Studio::followEdit(const Design& before, bool startsAnew, std::uint64_t earlierRun) {
    const Design& now = design();
    const Origin origin = earlierRun > 0 ? Origin{earlierRun} : std::exchange(m_nextOrigin, {});
    if (!startsAnew && canFollowLive(before)) {
        m_trainer.wish([&](Wishes& wishes) {
            wishes.settings = now.training;
            if (now.data != before.data || now.weights != before.weights) {
                wishes.opened = std::make_shared<Opened>(Opened{now, dataset(), nullptr});
            }
        });
    } else {
        noteTrained(before);
        restart(origin);
        m_trained = origin.earlierRun > 0 || origin.number > 0 ? std::nullopt : m_trained;
    }
    announceDesign(now.data != before.data);
}

void Studio::restart(Origin origin, std::shared_ptr<const SavedRun> from) {
    m_sinceRestart.restart();
    m_snapshot = std::make_shared<Snapshot>();
    m_network = dataset() ? std::optional(networkOf(design(), dataset()->encoding)) : std::nullopt;
    const auto assignment =
        m_progress ? std::make_shared<const Assignment>(m_progress->assignment()) : nullptr;
    m_trainer.wish([&](Wishes& wishes) {
        wishes.assignment = assignment;
        wishes.run = ++m_run;
        wishes.origin = origin;
        wishes.project = m_project;
        wishes.moved = m_moved;
        wishes.rewind.reset();
        wishes.opened = std::make_shared<Opened>(Opened{design(), dataset(), std::move(from)});
        wishes.settings = design().training;
        wishes.pace = design().pace;
        wishes.training = m_training;
        wishes.singleSteps = 0;
        wishes.changesByHand.clear();
        wishes.recalls = false;
    });
    m_document.setRun(m_run);
    emit runChanged();
}

void Studio::receive(const std::shared_ptr<const Snapshot>& snapshot) {
    if (snapshot->run != m_run) {
        return;
    }
    if (snapshot->state == Snapshot::State::Preparing && !m_snapshot->history.points.empty()) {
        // The run is moving to another device, and its charts stay up meanwhile.
        auto moving = std::make_shared<Snapshot>(*m_snapshot);
        moving->state = snapshot->state;
        m_snapshot = moving;
    } else {
        m_snapshot = snapshot;
    }
    // A lesson says when to train, so there the next edit waits for it.
    m_training = m_training && !(design().lesson && isOver());
    emit runChanged();
}

void Studio::setTraining(bool training) {
    m_training = training;
    if (training && isOver()) {
        restart({m_snapshot->state == Snapshot::State::Failed ? m_run : 0});
        return;
    }
    m_trainer.wish([&](Wishes& wishes) { wishes.training = training; });
    emit runChanged();
}

void Studio::step() {
    setTraining(false);
    m_trainer.wish([](Wishes& wishes) { ++wishes.singleSteps; });
}

void Studio::reset() {
    m_training = false;
    if (m_snapshot->step > 0 && !design().lesson) {
        m_document.startAnew(tr("Reset"), design());
    } else {
        restart();
    }
}

void Studio::setPace(double pace) {
    m_document.setPace(pace);
    m_trainer.wish([&](Wishes& wishes) { wishes.pace = pace; });
    announceDesign(false);
}

void Studio::changeInterest(const std::function<void(Interest&)>& change) {
    m_trainer.wish([&](Wishes& wishes) { change(wishes.interest); });
}

void Studio::askToRecall() {
    m_trainer.wish([](Wishes& wishes) { wishes.recalls = true; });
}

void Studio::predict(const std::function<Encoded(const Encoding&, const Progress&)>& load,
                     const std::function<void(const Prediction&)>& done) {
    if (!dataset()) {
        return;
    }
    const auto answer = [=, this, trainedOn = dataset()](const std::shared_ptr<const Encoded>& asked) {
        ask(
            [=](Session& session) {
                return [=, answers = session.run().model().predict(session.backend().upload(
                               {asked, &asked->samples}))] { done({trainedOn, asked, answers}); };
            },
            [this](const Refusal& refusal) { emit predictionFailed(refusal); });
    };
    m_questioner.start(
        [load, trainedOn = dataset()](const Progress& progress) {
            return std::make_shared<const Encoded>(load(trainedOn->encoding, progress));
        },
        answer);
}

} // namespace epochscope::studio
