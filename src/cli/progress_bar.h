#pragma once

#include "training/run.h"
#include "training/stopwatch.h"

namespace epochscope::cli {

/// Shows a run's progress on standard error: one line redrawn on a terminal, else a line for each tenth.
class ProgressBar {
public:
    ProgressBar();

    void update(const Run& run);

private:
    bool m_onTerminal;
    Stopwatch m_sinceDrawn;
    int m_tenthsShown = 0;
};

} // namespace epochscope::cli
