#include "studio/studio.h"

#include "opencl/driver_advice.h"
#include "studio/recovery.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

#include <fmt/format.h>

namespace epochscope::studio {

Studio::Studio(const std::string& device) {
    connect(&m_document, &Document::edited, this, &Studio::followEdit);
    connect(&m_loader, &BackgroundJob::failed, this, &Studio::refused);
    connect(&m_questioner, &BackgroundJob::failed, this, &Studio::predictionFailed);
    connect(&m_trainer, &Trainer::published, this, &Studio::receive);
    connect(&m_trainer, &Trainer::saved, this, &Studio::runSaved);
    connect(&m_trainer, &Trainer::refused, this, &Studio::passOn);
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

void Studio::open(const Path& file, bool thenTrain) {
    const auto read = [file](const Progress& progress) {
        return std::pair(openFile(file, progress), kindOf(file));
    };
    m_loader.start(read, [this, file, thenTrain](const auto& result) {
        const auto& [found, kind] = result;
        const bool isOwnDesign = kind == FileKind::Design && !qString(file).startsWith(':') &&
                                 !recoveryFiles().contains(qString(file));
        keepUnsavedDesign();
        m_document.replace(found.design, found.dataset, isOwnDesign ? absolute(file) : Path());
        m_training = thenTrain;
        restart(found.run);
        emit datasetChanged();
        emit designChanged();
        emit opened(qString(file), kind == FileKind::Data && !thenTrain);
    });
}

void Studio::keepUnsavedDesign() {
    try {
        if (!m_document.undoStack().isClean()) {
            saveDesign(design(), newRecoveryFile(design(), ".json"));
        }
    } catch (const std::exception& error) {
        emit refused(Refusal(error));
    }
}

void Studio::changeData(const QString& editName, const DataSource& source) {
    const auto read = [source](const Progress& progress) {
        DataSource copy = source;
        return std::make_shared<const Dataset>(loadDataset(copy, progress));
    };
    m_loader.start(read, [this, editName, source](const auto& loaded) {
        const bool isOtherSource = source.source != design().data.source;
        const bool isOtherKind =
            isOtherSource && !(isGenerated(source.source) && isGenerated(design().data.source));
        Design edited = isOtherKind ? designFor(source, *loaded, Json::object()) : design();
        edited.data = source;
        if (isOtherSource) {
            edited.title = describe(source.source).label;
            edited.about = describe(source.source).help;
        }
        if (const bool classifies = loaded->encoding.classifies();
            classifies != dataset()->encoding.classifies()) {
            edited.training.loss = defaultLoss(classifies);
            edited.output = defaultOutput(edited.training.loss, classifies);
        }
        m_document.edit(editName, edited, loaded);
        if (isOtherKind) {
            setPace(edited.pace);
        }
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
        edited.output = defaultOutput(settings.loss, dataset()->encoding.classifies());
    }
    try {
        validateLoss(networkOf(edited, dataset()->encoding));
        m_document.edit(editName, edited);
    } catch (const InputError& error) {
        emit designChanged();
        emit refused(Refusal(error));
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
    if (sameRun && m_snapshot->state <= Snapshot::State::Finished) {
        m_trainer.wish([&](Wishes& wishes) { wishes.settings = now.training; });
    } else {
        restart();
    }
    if (now.data != before.data) {
        emit datasetChanged();
    }
    emit designChanged();
}

void Studio::restart(std::shared_ptr<const SavedRun> from) {
    m_snapshot = std::make_shared<Snapshot>();
    m_trainer.wish([&](Wishes& wishes) {
        wishes.run = ++m_run;
        wishes.opened = std::make_shared<Opened>(Opened{design(), dataset(), std::move(from)});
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

void Studio::predict(const std::function<Encoded(const Encoding&, const Progress&)>& load,
                     const std::function<void(const Prediction&)>& done) {
    const auto onThisThread = [this, run = m_run](const auto& action) {
        QMetaObject::invokeMethod(
            this, [=, this] { run == m_run ? action() : void(); }, Qt::QueuedConnection);
    };
    const auto ask = [=, this, trainedOn = dataset()](const std::shared_ptr<const Encoded>& asked) {
        const Question question{{asked, &asked->samples},
                                [=](const std::vector<float>& answers) {
                                    onThisThread([=] { done({trainedOn, asked, answers}); });
                                },
                                [=, this](const std::exception& error) {
                                    onThisThread(
                                        [this, refusal = Refusal(error)] { emit predictionFailed(refusal); });
                                }};
        m_trainer.wish([&](Wishes& wishes) { wishes.questions.push_back(question); });
    };
    m_questioner.start(
        [load, trainedOn = dataset()](const Progress& progress) {
            return std::make_shared<const Encoded>(load(trainedOn->encoding, progress));
        },
        ask);
}

void Studio::saveRun(const Path& project) {
    m_trainer.wish([&](Wishes& wishes) { wishes.saves.push_back(project); });
}

} // namespace epochscope::studio
