// The studio's part in opening work, and in keeping its runs and going back to them.
#include "export/exporting.h"
#include "network/growth.h"
#include "studio/recovery.h"
#include "studio/studio.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"

namespace epochscope::studio {

void Studio::open(const Path& file, bool thenTrain) {
    if (file.extension() == ".safetensors") {
        importWeights(file);
        return;
    }
    const auto read = [file](const Progress& progress) {
        Arrival arrival{openFile(file, progress)};
        const FileKind kind = kindOf(file);
        if (kind == FileKind::Design && !arrival.opened.design.lesson && !qString(file).startsWith(':') &&
            !recoveryFiles().contains(qString(file))) {
            arrival.designFile = absolute(file);
        }
        try {
            if (kind == FileKind::Project) {
                expectCanAddRun(file);
                arrival.project = absolute(file);
            }
        } catch (const InputError&) {
            arrival.project = newRecoveryFile(arrival.opened.design, projectExtension);
            copyRuns(file, arrival.project);
            // The copy counts its saves from its own start.
            arrival.opened = openFile(arrival.project, progress);
            arrival.notice =
                pathText(file) +
                " cannot be written, so new runs go to a copy. The gallery lists it among the unsaved.";
        }
        return std::pair(arrival, kind);
    };
    m_loader.start(read, [this, file, thenTrain](const auto& result) {
        arrive(result.first, thenTrain);
        emit opened(qString(file), result.second == FileKind::Data && !thenTrain);
        if (!result.first.notice.empty()) {
            emit refused(Refusal(InputError(result.first.notice)));
        }
    });
}

void Studio::arrive(const Arrival& arrival, bool thenTrain) {
    const Opened& found = arrival.opened;
    keepUnsavedDesign();
    m_document.replace(found.design, found.dataset, arrival.designFile);
    m_opened = {found.design, found.design.lesson ? found.dataset : nullptr, nullptr};
    m_training = thenTrain;
    m_progress = design().lesson ? std::optional(LessonProgress(design())) : std::nullopt;
    m_project =
        design().lesson || design().hopfield
            ? Path()
            : (arrival.project.empty() ? newRecoveryFile(design(), projectExtension) : arrival.project);
    m_trained.reset();
    restart({}, found.run);
    announceDesign(true);
    emit lessonChanged();
    emit projectChanged();
}

void Studio::recover() {
    const auto read = [](const Draft::Work& work, const Progress& progress) {
        Arrival arrival{openDesign(work.design, progress), work.project};
        if (exists(work.project) && file_size(work.project) > 0 && countRuns(work.project) > 0) {
            const auto last =
                std::make_shared<const SavedRun>(openRunToGoOn(work.project, countRuns(work.project)));
            Design design = withEdits(*last);
            design.pace = arrival.opened.design.pace;
            if (design == arrival.opened.design && last->facts.status != RunStatus::Diverged &&
                last->encoding == arrival.opened.dataset->encoding &&
                (last->facts.dataChecksum == 0 ||
                 last->facts.dataChecksum == checksumOf(*arrival.opened.dataset))) {
                arrival.opened.run = last;
            }
        }
        return arrival;
    };
    attempt([&] {
        if (const auto work = Draft::takeLeftOver()) {
            // Its data may fail to load, so the design is first put where the gallery lists it.
            Design design;
            applyJson(work->design, design);
            saveDesign(design, newRecoveryFile(design, ".json"));
            m_loader.start(std::bind_front(read, *work), [this](const Arrival& arrival) {
                arrive(arrival, false);
                m_document.undoStack().resetClean();
                emit opened({}, false);
                emit recovered();
            });
        }
    });
}

void Studio::saveRun(const Path& project) {
    m_trainer.wish([&](Wishes& wishes) { wishes.saves.push_back(project); });
}

void Studio::onceKept(const std::function<void()>& next) {
    const auto ifStillOpen = [=, this, project = m_project] {
        if (project == m_project) {
            attempt(next);
        }
    };
    m_trainer.wish([&](Wishes& wishes) {
        wishes.onceKept.emplace_back(
            [=, this] { QMetaObject::invokeMethod(this, ifStillOpen, Qt::QueuedConnection); });
    });
}

void Studio::moveRuns(const Path& project, std::int64_t shift) {
    const Path old = std::exchange(m_project, absolute(project));
    m_moved = {m_project, shift};
    restart({m_run});
    announceDesign(false);
    emit projectChanged();
    onceKept([old] {
        if (recoveryFiles().contains(qString(old))) {
            remove(old);
        }
    });
}

void Studio::openRun(const RunSummary& run, const std::function<void()>& then) {
    const Design wanted = withEdits(run.design, run.history);
    const auto read = [source = wanted.data,
                       same = wanted.data == design().data ? dataset() : nullptr](const Progress& progress) {
        DataSource copy = source;
        return same ? nullptr : std::make_shared<const Dataset>(loadDataset(copy, progress));
    };
    m_loader.start(read, [this, wanted, then, number = run.number](const auto& loaded) {
        m_training = false;
        m_nextOrigin = {.number = number};
        m_document.startAnew(tr("Open Run %1").arg(number), wanted, loaded);
        then();
    });
}

void Studio::rewind(Rewind wanted) {
    if (!m_project.empty() && m_snapshot->state != Snapshot::State::Failed) {
        setTraining(false);
        m_trainer.wish([&](Wishes& wishes) { wishes.rewind = wanted; });
    }
}

void Studio::noteTrained(const Design& before) {
    if (!dataset() || m_project.empty() || before.data != design().data) {
        m_trained.reset();
        return;
    }
    // Several clicks on + all grow from the run before the first.
    constexpr double sameGesture = 3;
    const bool goesOn =
        canKeepLearning() && (m_snapshot->step == 0 || m_sinceRestart.seconds() < sameGesture);
    if (!goesOn) {
        const bool hasLearnt = m_snapshot->step > 0 && m_snapshot->state <= Snapshot::State::Finished;
        m_trained = hasLearnt ? std::optional(Trained{m_run, m_network.value()}) : std::nullopt;
    }
    if (m_trained) {
        m_trained->hasGrown = growsInto(m_trained->network, networkOf(design(), dataset()->encoding));
    }
}

void Studio::keepLearning() {
    if (canKeepLearning()) {
        restart({.earlierRun = std::exchange(m_trained, std::nullopt).value().run, .grows = true});
    }
}

void Studio::importWeights(const Path& file) {
    m_loader.start(
        [file, opened = Opened{design(), design().lesson ? nullptr : dataset(), nullptr}](const Progress&) {
            return std::make_shared<const SavedRun>(importedRun(opened, file));
        },
        [this](const auto& run) {
            if (run->design == design()) {
                m_training = false;
                m_document.startAnew(tr("Import Weights"), design());
                restart({}, run);
            }
        });
}

void Studio::cure(const Diagnosis& diagnosis) {
    Design edited = design();
    edited.hidden = diagnosis.hidden;
    edited.training = diagnosis.training;
    // The run's batch may have been cut down to its samples.
    edited.training.batch =
        diagnosis.ailment == Ailment::NoBetterThanBaseline ? edited.training.batch : design().training.batch;
    edited.output = edited.training.loss == design().training.loss
                        ? edited.output
                        : defaultOutput(edited.training.loss, dataset()->encoding.classifies());
    const QString name = QString::fromStdString(diagnosis.remedy);
    m_training = true;
    if (design().lesson) {
        edit(name, edited);
        return;
    }
    if (edited.hidden != design().hidden ||
        edited.training.initialization != design().training.initialization) {
        edited.weights.clear();
    }
    m_document.startAnew(name, edited);
    m_trained.reset();
}

void Studio::ask(const std::function<std::function<void()>(Session&)>& work,
                 const std::function<void(const Refusal&)>& failed) {
    const auto onThisThread = [this, run = m_run](const std::function<void()>& action) {
        QMetaObject::invokeMethod(
            this, [=, this] { run == m_run ? attempt(action) : void(); }, Qt::QueuedConnection);
    };
    const Question question{[=](Session& session) { onThisThread(work(session)); },
                            [=](const std::exception& error) {
                                onThisThread([failed, refusal = Refusal(error)] { failed(refusal); });
                            }};
    m_trainer.wish([&](Wishes& wishes) { wishes.questions.push_back(question); });
}

} // namespace epochscope::studio
