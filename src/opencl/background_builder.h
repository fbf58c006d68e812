#pragma once

#include "opencl/program.h"
#include "opencl/queue.h"

#include <future>

namespace epochscope::opencl {

/// Builds one program at a time on another thread. A compiler cannot be stopped, so the builder,
/// not whoever asked, waits for it at the end.
class BackgroundBuilder {
public:
    using Build = std::shared_future<cl::Program>;

    /// Returns an invalid future while an earlier build is still going.
    Build start(const Queue& queue, std::string source, const ProgramCache& cache) {
        if (isBusy()) {
            return {};
        }
        m_latest = std::async(std::launch::async, buildProgram, queue.context, queue.device,
                              std::move(source), cache);
        return m_latest;
    }

    [[nodiscard]] bool isBusy() const { return m_latest.valid() && !isDone(m_latest); }

    void wait() const {
        if (m_latest.valid()) {
            m_latest.wait();
        }
    }

    static bool isDone(const Build& build) {
        return build.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

private:
    Build m_latest;
};

} // namespace epochscope::opencl
