#include "studio/background_job.h"

namespace epochscope::studio {
namespace {

class Cancelled : public std::exception {};

} // namespace

BackgroundJob::BackgroundJob() {
    m_pool.setMaxThreadCount(1);
}

BackgroundJob::~BackgroundJob() {
    ++m_current;
    m_pool.waitForDone();
}

void BackgroundJob::cancel() {
    ++m_current;
    setBusy(false);
}

void BackgroundJob::setBusy(bool busy) {
    if (std::exchange(m_busy, busy) != busy) {
        emit busyChanged();
    }
}

void BackgroundJob::postIfCurrent(std::uint64_t job, const std::function<void()>& action) {
    QMetaObject::invokeMethod(
        this,
        [this, job, action] {
            if (job == m_current) {
                action();
            }
        },
        Qt::QueuedConnection);
}

void BackgroundJob::startErased(const std::function<std::function<void()>(const Progress&)>& work) {
    const std::uint64_t job = ++m_current;
    setBusy(true);
    m_pool.start([this, job, work] {
        const Progress progress = [this, job](double fraction) {
            if (job != m_current) {
                throw Cancelled();
            }
            postIfCurrent(job, [this, fraction] { emit progressed(fraction); });
        };
        std::function<void()> outcome;
        try {
            progress(0);
            outcome = work(progress);
        } catch (const std::exception& error) {
            outcome = [this, refusal = Refusal(error)] { emit failed(refusal); };
        }
        postIfCurrent(job, [this, outcome] {
            setBusy(false);
            outcome();
        });
    });
}

} // namespace epochscope::studio
