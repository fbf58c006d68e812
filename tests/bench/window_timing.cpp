// Prints how long the window keeps a person waiting, and how fast it trains. Not a test.
#include "studio/examples.h"
#include "timing.h"
#include "window/main_window.h"
#include "window/view_grid.h"

#include <QApplication>
#include <fmt/core.h>

namespace {

using namespace epochscope;
using State = studio::Snapshot::State;

void startExample(studio::Studio& studio, const QString& name) {
    const auto examples = studio::examples("examples");
    studio.open(std::ranges::find(examples, name, &studio::Example::name)->file, true);
    secondsUntil([&] { return !studio.loader().isBusy() && studio.snapshot().step > 0; });
}

void timeWaits(studio::Studio& studio, const QString& name) {
    startExample(studio, name);
    double slowestEdit = 0;
    double slowestPause = 0;
    for (int trial = 0; trial < 20; ++trial) {
        auto layers = studio.design().hidden;
        ++layers.front().units;
        studio.changeLayers({}, layers);
        studio.setTraining(true);
        slowestEdit = std::max(slowestEdit, secondsUntil([&] { return studio.snapshot().step > 0; }));
        studio.setTraining(false);
        slowestPause =
            std::max(slowestPause, secondsUntil([&] { return studio.snapshot().state != State::Training; }));
    }
    fmt::print("{}: an edit shows within {:.0f} ms and Pause within {:.0f} ms (slowest of 20)\n",
               name.toStdString(), slowestEdit * 1000, slowestPause * 1000);
}

/// Trains the open design without an end, and prints how it goes over five seconds.
void timeTraining(studio::Studio& studio, const std::string& name, double warmUp) {
    TrainingSettings endless = studio.design().training;
    endless.epochs = 100'000;
    studio.changeTraining({}, endless);
    studio.setTraining(true);
    const Stopwatch warming;
    secondsUntil([&] { return warming.seconds() > warmUp; });

    int frames = 0;
    double longestWait = 0;
    Stopwatch sinceFrame;
    const QObject counting;
    QObject::connect(&studio, &studio::Studio::runChanged, &counting, [&] {
        ++frames;
        longestWait = std::max(longestWait, std::exchange(sinceFrame, {}).seconds());
    });
    const std::uint64_t first = studio.snapshot().step;
    const Stopwatch clock;
    const double seconds = secondsUntil([&] { return clock.seconds() > 5; });
    fmt::print("{}: {:.1f} µs a step at {:.0f} frames a second, at most {:.0f} ms apart, on {}\n", name,
               seconds * 1e6 / static_cast<double>(studio.snapshot().step - first), frames / seconds,
               longestWait * 1000, studio.snapshot().device.name);
}

void timeAllViews(studio::Studio& studio, ui::MainWindow& window) {
    const auto openAll = [&] {
        for (QAction* view : window.findChild<ui::ViewGrid*>()->viewActions()) {
            if (!view->isChecked()) {
                view->trigger();
            }
        }
    };
    startExample(studio, "spirals");
    openAll();
    timeTraining(studio, "spirals at its pace, all views", 10);
    startExample(studio, "fashion-mnist");
    studio.changeLayers({}, {Layer{1024}, Layer{256}});
    openAll();
    timeTraining(studio, "a million weights, all views", 5);
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const TimingProgram program(argc, argv);
    studio::Studio studio;
    QObject::connect(&studio, &studio::Studio::refused,
                     [](const studio::Refusal& refusal) { qFatal("%s", qPrintable(refusal.message)); });
    ui::MainWindow window(studio);
    window.resize(ui::MainWindow::smallestPlanned);
    window.show();
    timeWaits(studio, "spirals");
    timeWaits(studio, "fashion-mnist");
    startExample(studio, "fashion-mnist");
    timeTraining(studio, "fashion-mnist", 6);
    timeAllViews(studio, window);
}
