#pragma once

#include "readers/files.h"
#include "studio/refusal.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>

namespace epochscope::studio {

/// Runs one job at a time off the window's thread. A new job cancels the last, whose result is dropped.
class BackgroundJob : public QObject {
    Q_OBJECT

public:
    BackgroundJob();
    ~BackgroundJob() override;

    /// Runs `work(progress)` on another thread, then `done(result)` on this one.
    template <class Work, class Done> void start(const Work& work, const Done& done) {
        startErased([work, done](const Progress& progress) -> std::function<void()> {
            return [done, result = work(progress)] { done(result); };
        });
    }

    void cancel();
    [[nodiscard]] bool isBusy() const { return m_busy; }

signals:
    void busyChanged();
    void progressed(double fraction);
    void failed(const epochscope::studio::Refusal& refusal);

private:
    void startErased(const std::function<std::function<void()>(const Progress&)>& work);
    void postIfCurrent(std::uint64_t job, const std::function<void()>& action);
    void setBusy(bool busy);

    std::atomic<std::uint64_t> m_current = 0;
    bool m_busy = false;
    QThreadPool m_pool;
};

} // namespace epochscope::studio
