#include "studio/worker.h"

#include "opencl/device_error.h"

#include <fmt/core.h>

namespace epochscope::studio {

using State = Snapshot::State;

Worker::Worker(Outlets outlets)
    : m_outlets(std::move(outlets)),
      m_log({m_outlets.kept, [this](const std::exception& error) { m_outlets.refused(Refusal(error)); }}) {}

void Worker::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        const bool hasLostDevice = m_session && dynamic_cast<const DeviceError*>(&error) != nullptr;
        m_log.detach(false, hasLostDevice);
        dropRun();
        Snapshot snapshot;
        snapshot.run = m_wishes.run;
        snapshot.state = State::Failed;
        snapshot.message = messageOf(error);
        if (hasLostDevice) {
            m_backends.clear();
            snapshot.message +=
                m_log.knows(m_wishes.run)
                    ? " The run is kept as it was last saved. Press Train, or pick another device, to go on."
                    : "";
        }
        snapshot.blame = exitStatusOf(error);
        m_outlets.publish(std::move(snapshot));
    }
}

void Worker::attempt(const std::function<void()>& action, const QString& field) const {
    try {
        action();
    } catch (const std::exception& error) {
        Refusal refusal(error);
        refusal.field = field;
        m_outlets.refused(refusal);
    }
}

void Worker::follow(Wishes wishes) {
    for (const Path& project : wishes.saves) {
        attempt([&] {
            if (!m_session) {
                throw std::runtime_error("There is no run to save yet.");
            }
            m_outlets.saved(project, m_log.copyTo(project));
        });
    }
    const Wishes before = std::exchange(m_wishes, std::move(wishes));
    if (m_wishes.run != before.run) {
        dropRun(before.training);
        const bool hasMoved = m_wishes.moved != before.moved && m_wishes.moved.first == m_wishes.project;
        m_log.setProject(m_wishes.project, hasMoved ? std::optional(m_wishes.moved.second) : std::nullopt);
    }
    if (m_wishes.assignment != before.assignment) {
        m_assignment = m_wishes.assignment ? *m_wishes.assignment : Assignment();
    }
    if (!m_wishes.opened || !m_wishes.device) {
        return;
    }
    guarded([&] {
        m_wishes.opened->design.hopfield ? recall(m_wishes.opened->design, *m_wishes.device)
                                         : followRun(before);
    });
    for (const Question& question : std::exchange(m_wishes.questions, {})) {
        answer(question);
    }
    for (const auto& next : std::exchange(m_wishes.onceKept, {})) {
        m_log.keepNow();
        next();
    }
}

void Worker::followRun(const Wishes& before) {
    const Device& device = m_wishes.device.value();
    const bool otherDevice = !before.device || before.device->id != device.id;
    const bool starts = !m_session && (m_wishes.run != before.run || otherDevice);
    if (starts) {
        announcePreparing();
        // After a failure, the run goes on from where it was kept.
        const Origin origin = m_log.knows(m_wishes.run) ? Origin{m_wishes.run} : m_wishes.origin;
        startRun(device, m_wishes.opened->run && !m_log.knows(m_wishes.run)
                             ? m_wishes.opened->run
                             : m_log.fetch(origin, *m_wishes.opened));
    } else if (otherDevice) {
        attempt([&] { moveRun(device); }, "device");
    }
    if (!m_session) {
        return;
    }
    if (m_wishes.rewind) {
        rewind(*m_wishes.rewind);
    }
    const std::uint64_t revision = m_session->run().revision();
    m_session->retune(m_wishes.settings);
    changeByHand(starts ? m_wishes : before);
    for (unsigned i = 0; i < m_wishes.singleSteps; ++i) {
        takeSteps(1);
    }
    if (starts || revision != m_session->run().revision() || m_wishes.settings != before.settings ||
        m_wishes.training != before.training) {
        judgeRun();
    }
    if (m_wishes.pace != before.pace || !before.training || starts || otherDevice) {
        m_pacer.restart(m_wishes.pace);
        m_marks.clear();
    }
    m_log.watch(isTraining());
    publish();
}

void Worker::changeByHand(const Wishes& before) {
    Run& run = m_session->run();
    const std::uint64_t revision = run.revision();
    if (m_wishes.opened != before.opened) {
        m_session->follow(*m_wishes.opened);
    }
    if (m_wishes.opened->dataset != before.opened->dataset) {
        m_inspector->reattach();
        m_doctor.reset();
    }
    for (const auto& change : m_wishes.changesByHand) {
        attempt([&] { change(run); });
    }
    if (run.revision() != revision) {
        m_results.reset();
        m_inspector->noteStep();
        if (!isTraining() && !run.diverged()) {
            run.remeasure();
        }
    }
}

void Worker::takeSteps(std::uint64_t most) {
    Run& run = m_session->run();
    const std::uint64_t first = run.step();
    const Stopwatch clock;
    do {
        const std::uint64_t before = run.step();
        run.advance(m_inspector->followsEachStep() ? std::min<std::uint64_t>(most, 1) : most);
        if (run.step() == before) {
            return;
        }
        m_inspector->noteStep();
        if (isJudgedNow(run)) {
            judgeRun();
        }
    } while (m_inspector->followsEachStep() && run.step() - first < most &&
             clock.seconds() < frameSeconds / 2);
}

void Worker::judgeRun() {
    if (m_wishes.assignment && !m_session->run().diverged()) {
        m_standing = standingOf(*m_session);
        judge([&](const Path& project) { m_session->save(project); });
    }
}

void Worker::judge(const std::function<void(const Path&)>& keepProof) {
    // A goal without its proof is not ticked. It is open again in the next run.
    attempt([&] {
        const auto steps = m_assignment.takeMet(m_standing.value());
        if (!steps.empty()) {
            keepProof(m_assignment.project);
        }
        for (const std::size_t step : steps) {
            m_outlets.goalMet(m_assignment.project, step);
        }
    });
}

void Worker::recall(const Design& design, const Device& device) {
    Snapshot snapshot;
    snapshot.run = m_wishes.run;
    snapshot.state = State::Paused;
    snapshot.device = device;
    snapshot.recall = std::make_shared<Recall>(backendFor(device).recall(design.hopfield.value()));
    Design proof = design;
    proof.hopfield->isUntried = !m_wishes.recalls;
    m_standing = standingOf(*proof.hopfield, *snapshot.recall);
    judge([&](const Path& project) { addHopfieldDesign(project, proof); });
    snapshot.standing = m_standing;
    m_outlets.publish(std::move(snapshot));
}

void Worker::answer(const Question& question) {
    try {
        if (!m_session || m_session->run().diverged()) {
            throw std::runtime_error("There is no working network to ask. Mend it, and train it again.");
        }
        question.ask(*m_session);
    } catch (const std::exception& error) {
        question.failed(error);
    }
}

Backend& Worker::backendFor(const Device& device) {
    return m_backends.try_emplace(device.id, device, userProgramCache()).first->second;
}

void Worker::announcePreparing() const {
    Snapshot snapshot;
    snapshot.run = m_wishes.run;
    m_outlets.publish(std::move(snapshot));
}

void Worker::startRun(const Device& device, std::shared_ptr<const SavedRun> from) {
    Opened opened{m_wishes.opened->design, m_wishes.opened->dataset, std::move(from)};
    opened.design.training = m_wishes.settings;
    m_session = std::make_unique<Session>(backendFor(device), opened);
    m_inspector.emplace(*m_session, m_inspectorsMemory);
    m_log.attach(*m_session, m_wishes.run);
}

void Worker::rewind(Rewind wanted) {
    std::shared_ptr<const SavedRun> earlier;
    attempt([&] { earlier = m_log.rewound(wanted); });
    if (earlier) {
        const Device device = m_session->backend().device();
        dropRun();
        startRun(device, earlier);
    }
}

void Worker::examine() {
    // It takes a fiftieth of the time at most.
    const Run& run = m_session->run();
    const std::pair now(run.revision(), run.isOver());
    const bool isDue = run.isOver() || m_sinceExamined.seconds() > std::max(1.0, 50 * m_secondsToExamine);
    if (m_examined == now || !isDue || (m_wishes.assignment && !run.diverged())) {
        return;
    }
    m_examined = now;
    m_sinceExamined.restart();
    attempt([&] {
        const auto found = (m_doctor ? *m_doctor : m_doctor.emplace(m_session->backend(), run)).examine();
        m_diagnosis = found ? std::make_shared<const Diagnosis>(*found) : nullptr;
    });
    m_secondsToExamine = m_sinceExamined.seconds();
}

void Worker::moveRun(const Device& device) {
    if (m_session->backend().device().id != device.id) {
        announcePreparing();
        m_session->moveTo(backendFor(device));
        m_doctor.reset();
        m_inspector->reattach();
    }
}

void Worker::dropRun(bool wasTraining) {
    m_log.detach(wasTraining && m_session && !m_session->run().isOver());
    m_doctor.reset();
    m_diagnosis.reset();
    m_examined.reset();
    m_inspector.reset();
    m_session.reset();
    m_results.reset();
    m_standing.reset();
}

bool Worker::isTraining() const {
    return m_session && m_wishes.training && !m_session->run().isOver();
}

std::optional<double> Worker::secondsToWait() const {
    if (!isTraining()) {
        return m_log.isSettled() ? std::nullopt : std::optional(0.05);
    }
    const double toFrame = std::max(frameSeconds - m_sinceFrame.seconds(), 0.0);
    const double toStep = m_pacer.secondsToWait(toFrame);
    return m_unpublished ? std::min(toStep, toFrame) : toStep;
}

void Worker::work() {
    if (!isTraining()) {
        guarded([&] {
            const std::int64_t number = m_session ? m_session->number() : 0;
            m_log.watch(false);
            if (m_session && m_session->number() != number) {
                publish();
            }
        });
        return;
    }
    guarded([&] {
        Run& run = m_session->run();
        const std::uint64_t before = run.step();
        takeSteps(m_pacer.stepsDue());
        m_pacer.take(run.step() - before);
        m_log.watch(isTraining());
        m_unpublished = m_unpublished || run.step() > before;
        // Bursts are shorter than frames, so a frame comes a little early rather than a burst late.
        if (run.isOver() || (m_unpublished && m_sinceFrame.seconds() >=
                                                  (m_pacer.isLimited() ? frameSeconds : frameSeconds / 2))) {
            publish();
        }
    });
}

void Worker::publish() {
    m_sinceFrame.restart();
    m_unpublished = false;
    Run& run = m_session->run();
    Backend& backend = m_session->backend();
    const Variant& variant = run.model().variant();

    Snapshot snapshot;
    snapshot.run = m_wishes.run;
    snapshot.state = run.diverged() ? State::Diverged
                                    : (run.isOver() ? State::Finished
                                                    : (m_wishes.training ? State::Training : State::Paused));
    snapshot.message = run.failure();
    snapshot.device = backend.device();
    snapshot.kernels = fmt::format("{}, {}", variant.name(), describe(variant.precision).name);
    snapshot.notes = backend.notes();
    snapshot.step = run.step();
    snapshot.stepsInEpoch = run.stepsInEpoch();
    snapshot.totalSteps = run.totalSteps();
    snapshot.seconds = run.seconds();
    measureSpeed(snapshot);

    snapshot.history = run.history();
    snapshot.future = m_log.future();
    snapshot.number = m_session->number();
    examine();
    snapshot.diagnosis = m_diagnosis;
    if (const auto now = m_pacer.isLimited() || !isTraining() ? run.peek() : std::nullopt) {
        snapshot.history.points.push_back(*now);
    }
    if (snapshot.state != State::Finished) {
        m_results.reset();
    } else if (!m_results) {
        m_results = m_session->results(false);
    }
    snapshot.results = m_results;
    if (!run.diverged()) {
        using enum Inspector::Motion;
        attempt([&] {
            m_inspector->refresh(m_wishes.interest,
                                 isTraining() ? (m_pacer.isLimited() ? Paced : FullSpeed) : Still);
        });
    }
    snapshot.pictures = m_inspector->pictures();
    snapshot.insights = m_inspector->insights();
    if (!run.diverged() && run.model().network().weightCount() <= maxTypedWeights) {
        snapshot.weights = run.model().weights();
    }
    snapshot.neuronsOff = run.switches().neuronsOff;
    snapshot.frozenLayers = run.model().frozenLayers();
    snapshot.standing = m_standing;
    m_outlets.publish(std::move(snapshot));
}

void Worker::measureSpeed(Snapshot& snapshot) {
    const Run& run = m_session->run();
    m_marks.push_back({{}, run.step(), run.samplesSeen()});
    while (m_marks.size() > 2 && m_marks.front().age.seconds() > 1) {
        m_marks.pop_front();
    }
    const Mark& oldest = m_marks.front();
    if (isTraining() && run.step() > oldest.step) {
        const double seconds = oldest.age.seconds();
        snapshot.samplesPerSecond = static_cast<double>(run.samplesSeen() - oldest.samples) / seconds;
        snapshot.secondsLeft = static_cast<double>(run.totalSteps() - run.step()) * seconds /
                               static_cast<double>(run.step() - oldest.step);
    } else if (run.isOver() && run.step() > 0) {
        snapshot.samplesPerSecond = static_cast<double>(run.samplesSeen()) / run.seconds();
    }
}

} // namespace epochscope::studio
