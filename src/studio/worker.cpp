#include "studio/worker.h"

#include "studio/recovery.h"

#include <fmt/core.h>

namespace epochscope::studio {

using State = Snapshot::State;

void Worker::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        dropRun();
        Snapshot snapshot;
        snapshot.run = m_wishes.run;
        snapshot.state = State::Failed;
        snapshot.message = messageOf(error);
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
            m_outlets.saved(project, m_session->save(project));
            m_savedStep = m_session->run().step();
        });
    }
    const Wishes before = std::exchange(m_wishes, std::move(wishes));
    if (m_wishes.run != before.run) {
        dropRun();
    }
    if (!m_wishes.opened || !m_wishes.device) {
        return;
    }
    const bool otherDevice = !before.device || before.device->id != m_wishes.device->id;
    guarded([&, &device = *m_wishes.device] {
        if (!m_session && (m_wishes.run != before.run || otherDevice)) {
            startRun(*m_wishes.opened, device);
        } else if (otherDevice) {
            attempt([&] { moveRun(device); }, "device");
        }
        if (!m_session) {
            return;
        }
        m_session->retune(m_wishes.settings);
        for (unsigned i = 0; i < m_wishes.singleSteps; ++i) {
            m_session->run().advance(1);
        }
        if (m_wishes.pace != before.pace || !before.training || m_wishes.run != before.run || otherDevice) {
            m_pacer.restart(m_wishes.pace);
            m_marks.clear();
        }
        publish(true);
    });
    for (const Question& question : std::exchange(m_wishes.questions, {})) {
        answer(question);
    }
}

void Worker::answer(const Question& question) {
    try {
        if (!m_session || m_session->run().diverged()) {
            throw std::runtime_error("There is no working network to ask. Mend it, and train it again.");
        }
        question.answered(m_session->run().model().predict(m_session->backend().upload(question.samples)));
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

void Worker::startRun(const Opened& opened, const Device& device) {
    announcePreparing();
    m_session = std::make_unique<Session>(backendFor(device), opened);
    m_pictureTaker = std::make_unique<PictureTaker>(*m_session);
    m_savedStep = m_session->run().step();
}

void Worker::moveRun(const Device& device) {
    if (m_session->backend().device().id != device.id) {
        announcePreparing();
        m_session->moveTo(backendFor(device));
        m_pictureTaker = std::make_unique<PictureTaker>(*m_session);
    }
}

void Worker::dropRun() {
    constexpr double worthKeeping = 5;
    if (m_session) {
        const Run& run = m_session->run();
        if (run.seconds() >= worthKeeping && run.step() > m_savedStep && !run.diverged()) {
            attempt([&] { m_session->save(newRecoveryFile(m_session->startingDesign(), projectExtension)); });
        }
    }
    m_pictureTaker.reset();
    m_session.reset();
    m_results.reset();
    m_pictures.reset();
}

bool Worker::isTraining() const {
    return m_session && m_wishes.training && !m_session->run().isOver();
}

std::optional<double> Worker::secondsToWait() const {
    if (!isTraining()) {
        return std::nullopt;
    }
    const double toFrame = std::max(frameSeconds - m_sinceFrame.seconds(), 0.0);
    const double toStep = m_pacer.secondsToWait(toFrame);
    return m_unpublished ? std::min(toStep, toFrame) : toStep;
}

void Worker::work() {
    if (!isTraining()) {
        return;
    }
    guarded([&] {
        Run& run = m_session->run();
        const std::uint64_t before = run.step();
        run.advance(m_pacer.stepsDue());
        m_pacer.take(run.step() - before);
        m_unpublished = m_unpublished || run.step() > before;
        // Bursts are shorter than frames, so a frame comes a little early rather than a burst late.
        if (run.isOver() || (m_unpublished && m_sinceFrame.seconds() >=
                                                  (m_pacer.isLimited() ? frameSeconds : frameSeconds / 2))) {
            publish(run.isOver());
        }
    });
}

void Worker::publish(bool settled) {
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
    if (const auto now = m_pacer.isLimited() || !isTraining() ? run.peek() : std::nullopt) {
        snapshot.history.points.push_back(*now);
    }
    if (snapshot.state != State::Finished) {
        m_results.reset();
    } else if (!m_results) {
        m_results = m_session->results();
    }
    snapshot.results = m_results;
    refreshPictures(settled);
    snapshot.pictures = m_pictures;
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

void Worker::refreshPictures(bool settled) {
    // Pictures may take a twentieth of the time from training at full speed, and a third at a pace.
    const double rest = m_pictureSeconds * (m_pacer.isLimited() ? 2 : 19);
    const Run& run = m_session->run();
    const bool wanted =
        m_wishes.wantsPictures && !run.diverged() && (!m_pictures || m_picturedStep != run.step());
    if (wanted && (settled || m_sincePictures.seconds() >= rest)) {
        const Stopwatch clock;
        m_pictures = std::make_shared<Pictures>(m_pictureTaker->take());
        m_picturedStep = run.step();
        m_pictureSeconds = clock.seconds();
        m_sincePictures.restart();
    }
}

} // namespace epochscope::studio
