#pragma once

#include "studio/refusal.h"
#include "studio/snapshot.h"
#include "studio/wishes.h"

#include <QObject>
#include <QTimer>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace epochscope::studio {

/// The training thread, as the window's thread sees it: wishes go in and snapshots come out.
class Trainer : public QObject {
    Q_OBJECT

public:
    Trainer();
    /// Waits for the burst under way.
    ~Trainer() override;

    /// The worker sees the change between two bursts.
    void wish(const std::function<void(Wishes&)>& change);

    [[nodiscard]] std::uint64_t wishCount() const { return m_wishCount; }

signals:
    /// At most about 30 times a second. A snapshot that is overtaken while it waits is dropped.
    void published(const std::shared_ptr<const epochscope::studio::Snapshot>& snapshot);
    void saved(const QString& project, qint64 run);
    void kept(const QString& project);
    void goalMet(const QString& project, std::size_t step);
    void refused(const epochscope::studio::Refusal& refusal);

private:
    void serve();
    void post(Snapshot snapshot);
    void deliver();

    std::mutex m_mutex;
    std::condition_variable m_wake;
    Wishes m_wishes;
    bool m_wishesChanged = false;
    bool m_closing = false;
    std::shared_ptr<const Snapshot> m_mailbox;

    std::uint64_t m_wishCount = 0;
    QTimer m_rest;
    std::thread m_thread;
};

} // namespace epochscope::studio
