// Prints how long the window keeps a person waiting, and how fast it trains. Not a test.
#include "common/theme.h"
#include "studio/examples.h"
#include "training/stopwatch.h"
#include "window/main_window.h"

#include <QApplication>
#include <QTemporaryDir>
#include <fmt/core.h>

namespace {

using namespace epochscope;
using State = studio::Snapshot::State;

double secondsUntil(const std::function<bool()>& condition) {
    const Stopwatch clock;
    while (!condition()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return clock.seconds();
}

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

void timeTraining(studio::Studio& studio) {
    startExample(studio, "fashion-mnist");
    TrainingSettings endless = studio.design().training;
    endless.epochs = 100'000;
    studio.changeTraining({}, endless);
    studio.setTraining(true);
    secondsUntil([&] { return studio.snapshot().seconds > 5; });

    int frames = 0;
    const QObject counting;
    QObject::connect(&studio, &studio::Studio::runChanged, &counting, [&] { ++frames; });
    const std::uint64_t first = studio.snapshot().step;
    const Stopwatch clock;
    const double seconds = secondsUntil([&] { return clock.seconds() > 5; });
    fmt::print("fashion-mnist: {:.1f} µs a step at {:.0f} frames a second on {}\n",
               seconds * 1e6 / static_cast<double>(studio.snapshot().step - first), frames / seconds,
               studio.snapshot().device.name);
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", QFile::encodeName(home.path()));
    qputenv("XDG_DATA_HOME", QFile::encodeName(home.path()));
    prepareDrivers();
    const QApplication application(argc, argv);
    ui::applyTheme(false);
    studio::Studio studio;
    QObject::connect(&studio, &studio::Studio::refused,
                     [](const studio::Refusal& refusal) { qFatal("%s", qPrintable(refusal.message)); });
    ui::MainWindow window(studio);
    window.resize(ui::MainWindow::smallestPlanned);
    window.show();
    timeWaits(studio, "spirals");
    timeWaits(studio, "fashion-mnist");
    timeTraining(studio);
}
