#include "studio/studio.h"

#include "opencl/driver_advice.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

#include <fmt/format.h>

namespace epochscope::studio {

Studio::Studio(const std::string& device) {
    connect(&m_document, &Document::edited, this, &Studio::followEdit);
    connect(&m_loader, &BackgroundJob::failed, this, &Studio::refused);
    connect(&m_trainer, &Trainer::published, this, &Studio::receive);
    connect(&m_trainer, &Trainer::saved, this, &Studio::runSaved);
    connect(&m_trainer, &Trainer::refused, this,
            [this](const QString& message) { emit refused(message, {}); });
    listDevices(device);
}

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
            emit refused(error.what(), "device");
        }
    });
}

void Studio::chooseDevice(std::size_t index) {
    m_deviceIndex = index;
    m_trainer.wish([&](Wishes& wishes) { wishes.device = m_devices.at(index); });
    emit devicesChanged();
}

void Studio::open(const Path& file, bool thenTrain) {
    const auto read = [file](const Progress& progress) {
        return std::pair(openFile(file, progress), kindOf(file));
    };
    m_loader.start(read, [this, file, thenTrain](const auto& result) {
        const auto& [found, kind] = result;
        const bool isBuiltIn = qString(file).startsWith(':');
        m_document.replace(found.design, kind == FileKind::Design && !isBuiltIn ? absolute(file) : Path());
        m_dataset = found.dataset;
        m_loadedSource = found.design.data;
        m_training = thenTrain;
        restart(found.run);
        emit datasetChanged();
        emit designChanged();
        emit opened(qString(file));
    });
}

void Studio::load(const DataSource& source, const std::function<void()>& then) {
    const auto read = [source](const Progress& progress) {
        DataSource copy = source;
        return std::make_shared<const Dataset>(loadDataset(copy, progress));
    };
    m_loader.start(read, [this, source, then](const auto& dataset) {
        m_dataset = dataset;
        m_loadedSource = source;
        then();
        emit datasetChanged();
    });
}

void Studio::changeData(const QString& editName, const DataSource& source) {
    load(source, [this, editName, source, classified = m_dataset->encoding.classifies()] {
        Design edited = design();
        edited.data = source;
        if (source.source != design().data.source) {
            edited.title = describe(source.source).label;
            edited.about = describe(source.source).help;
        }
        if (const bool classifies = m_dataset->encoding.classifies(); classifies != classified) {
            edited.training.loss = defaultLoss(classifies);
            edited.output = defaultOutput(edited.training.loss, classifies);
        }
        if (edited == design()) {
            restart();
        }
        m_document.edit(editName, edited);
    });
}

void Studio::changeTraining(const QString& editName, const TrainingSettings& settings) {
    const TrainingSettings& before = design().training;
    Design edited = design();
    edited.training = settings;
    if (settings.rate == before.rate && settings.rate == defaultRate(before.optimizer)) {
        edited.training.rate = defaultRate(settings.optimizer);
    }
    if (settings.loss != before.loss) {
        edited.output = defaultOutput(settings.loss, m_dataset->encoding.classifies());
    }
    try {
        validate(networkOf(edited, m_dataset->encoding));
        m_document.edit(editName, edited);
    } catch (const InputError& error) {
        emit designChanged();
        emit refused(error.what(), QString::fromStdString(error.field()));
    }
}

void Studio::changeLayers(const QString& editName, const std::vector<Layer>& hidden) {
    Design edited = design();
    edited.hidden = hidden;
    m_document.edit(editName, edited);
}

void Studio::followEdit(const Design& before) {
    const Design& now = design();
    const bool sameRun = now.data == before.data && now.hidden == before.hidden &&
                         now.output == before.output && now.training.differsOnlyLive(before.training);
    // The weights of a run that is over can only go on by being given more epochs.
    const bool canGoOn = !isOver() || (m_snapshot->state == Snapshot::State::Finished &&
                                       now.training.epochs > before.training.epochs);
    if (now.data != m_loadedSource) {
        load(now.data, [this] { restart(); });
    } else if (sameRun && canGoOn) {
        m_trainer.wish([&](Wishes& wishes) { wishes.settings = now.training; });
    } else {
        restart();
    }
    emit designChanged();
}

void Studio::restart(std::shared_ptr<const SavedRun> from) {
    m_snapshot = std::make_shared<Snapshot>();
    m_trainer.wish([&](Wishes& wishes) {
        wishes.run = ++m_run;
        wishes.opened = std::make_shared<Opened>(Opened{design(), m_dataset, std::move(from)});
        wishes.settings = design().training;
        wishes.pace = design().pace;
        wishes.training = m_training;
        wishes.singleSteps = 0;
    });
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
        moving->device = snapshot->device;
        m_snapshot = moving;
    } else {
        m_snapshot = snapshot;
    }
    emit runChanged();
}

void Studio::setTraining(bool training) {
    m_training = training;
    if (training && isOver()) {
        restart();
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
    restart();
}

void Studio::setPace(double pace) {
    m_document.setPace(pace);
    m_trainer.wish([&](Wishes& wishes) { wishes.pace = pace; });
    emit designChanged();
}

void Studio::setWantsPictures(bool wanted) {
    m_trainer.wish([&](Wishes& wishes) { wishes.wantsPictures = wanted; });
}

void Studio::setRecoveryFile(const Path& file) {
    m_trainer.wish([&](Wishes& wishes) { wishes.recovery = file; });
}

void Studio::saveRun(const Path& project) {
    m_trainer.wish([&](Wishes& wishes) { wishes.saves.push_back(project); });
}

} // namespace epochscope::studio
