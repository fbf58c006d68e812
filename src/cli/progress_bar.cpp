#include "cli/progress_bar.h"

#include <fmt/core.h>

#include <cstdio>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace epochscope::cli {
namespace {

std::string lineFor(const Run& run, double done) {
    constexpr std::size_t width = 20;
    const auto filled = static_cast<std::size_t>(done * width);
    const auto& points = run.history().points;
    return fmt::format("[{:#<{}}{: <{}}] epoch {}/{}  loss {:.4g}  {:.0f} samples/s  {:.0f} s left", "",
                       filled, "", width - filled, run.step() / run.stepsInEpoch(), run.settings().epochs,
                       points.empty() ? 0 : points.back().training.loss,
                       static_cast<double>(run.samplesSeen()) / run.seconds(),
                       run.seconds() * (1 - done) / done);
}

} // namespace

ProgressBar::ProgressBar() : m_onTerminal(isatty(fileno(stderr)) != 0) {}

void ProgressBar::update(const Run& run) {
    const double done = static_cast<double>(run.step()) / static_cast<double>(run.totalSteps());
    if (m_onTerminal && (m_sinceDrawn.seconds() > 0.1 || run.isOver())) {
        fmt::print(stderr, "\r{:<79}{}", lineFor(run, done), run.isOver() ? "\n" : "");
        m_sinceDrawn.restart();
    } else if (const auto tenths = static_cast<int>(done * 10); !m_onTerminal && tenths > m_tenthsShown) {
        fmt::print(stderr, "{}\n", lineFor(run, done));
        m_tenthsShown = tenths;
    }
}

} // namespace epochscope::cli
