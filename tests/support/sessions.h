#pragma once

#include "support/scratch.h"
#include "support/test_device.h"

namespace epochscope::test {

/// A run of a design given as JSON, on the test device.
inline Session sessionOf(std::string_view design) {
    return {backend(), openDesign(parseDesign(design, {}), ignoreProgress)};
}

inline void advanceBy(Run& run, std::uint64_t steps) {
    for (const std::uint64_t end = run.step() + steps; run.step() < end && !run.isOver();) {
        run.advance(end - run.step());
    }
}

inline Results finished(Session& session) {
    advanceBy(session.run(), session.run().totalSteps());
    return session.results();
}

} // namespace epochscope::test
