#include "studio/trainer.h"

#include "studio/worker.h"

namespace epochscope::studio {

Trainer::Trainer() {
    m_rest.setSingleShot(true);
    m_rest.setTimerType(Qt::PreciseTimer);
    m_rest.setInterval(static_cast<int>(frameSeconds * 1000) - 2);
    connect(&m_rest, &QTimer::timeout, this, &Trainer::deliver);
    m_thread = std::thread(&Trainer::serve, this);
}

Trainer::~Trainer() {
    wish([this](Wishes& wishes) {
        wishes.opened.reset();
        m_closing = true;
    });
    m_thread.join();
}

void Trainer::wish(const std::function<void(Wishes&)>& change) {
    const std::scoped_lock lock(m_mutex);
    change(m_wishes);
    ++m_wishCount;
    m_wishesChanged = true;
    m_wake.notify_one();
}

void Trainer::serve() {
    const auto onWindowThread = [this](const auto& action) {
        QMetaObject::invokeMethod(this, action, Qt::QueuedConnection);
    };
    Worker worker({
        [this](Snapshot snapshot) { post(std::move(snapshot)); },
        [&](const Path& project, std::int64_t run) {
            onWindowThread([=, this] { emit saved(qString(project), run); });
        },
        [&](const Refusal& refusal) { onWindowThread([=, this] { emit refused(refusal); }); },
        [&](const Path& project, std::size_t step) {
            onWindowThread([=, this] { emit goalMet(qString(project), step); });
        },
        [&](const Path& project) { onWindowThread([=, this] { emit kept(qString(project)); }); },
    });
    for (bool closing = false; !closing;) {
        std::unique_lock lock(m_mutex);
        const auto changed = [this] { return m_wishesChanged; };
        if (const auto seconds = worker.secondsToWait()) {
            m_wake.wait_for(lock, std::chrono::duration<double>(*seconds), changed);
        } else {
            m_wake.wait(lock, changed);
        }
        if (!std::exchange(m_wishesChanged, false)) {
            lock.unlock();
            worker.work();
            continue;
        }
        Wishes wishes = m_wishes;
        m_wishes.singleSteps = 0;
        m_wishes.rewind.reset();
        m_wishes.changesByHand.clear();
        m_wishes.saves.clear();
        m_wishes.questions.clear();
        m_wishes.onceKept.clear();
        closing = m_closing;
        lock.unlock();
        worker.follow(std::move(wishes));
    }
    worker.dropRun();
}

void Trainer::post(Snapshot snapshot) {
    auto shared = std::make_shared<const Snapshot>(std::move(snapshot));
    const std::scoped_lock lock(m_mutex);
    if (!std::exchange(m_mailbox, std::move(shared))) {
        QMetaObject::invokeMethod(this, &Trainer::deliver, Qt::QueuedConnection);
    }
}

void Trainer::deliver() {
    if (m_rest.isActive()) {
        return;
    }
    std::unique_lock lock(m_mutex);
    const auto snapshot = std::exchange(m_mailbox, nullptr);
    lock.unlock();
    if (snapshot) {
        m_rest.start();
        emit published(snapshot);
    }
}

} // namespace epochscope::studio
