// Prints how long each feature takes on so many samples: feature_timing [--images] SAMPLES...
#include "studio/experiments.h"
#include "support/scratch.h"
#include "timing.h"
#include "window/main_window.h"
#include "window/view_grid.h"
#include "workflow/data_loading.h"

#include <QDir>
#include <QProcess>
#include <fmt/core.h>

#include <random>

namespace {

using namespace epochscope;
using State = studio::Snapshot::State;

void writeTable(const Path& file, unsigned rows) {
    std::mt19937 random(rows);
    std::normal_distribution<double> normal;
    std::string csv = "a,b,c,d,e,f,g,h,i,j,colour,kind\n";
    for (unsigned row = 0; row < rows; ++row) {
        double sum = 0;
        for (int column = 0; column < 10; ++column) {
            const double value = normal(random);
            sum += std::sin(value * (column % 3 + 1));
            csv += fmt::format("{:.4f},", value);
        }
        csv += fmt::format("c{},{}\n", random() % 7, sum > 1 ? "high" : (sum > -1 ? "middle" : "low"));
    }
    writeFile(file, csv);
}

/// Ten classes of 28 × 28: a bright row among noise.
void writeImages(const Path& file, unsigned count) {
    constexpr unsigned side = 28;
    std::mt19937 random(count);
    std::string pixels;
    std::string labels;
    for (unsigned image = 0; image < count; ++image) {
        labels += static_cast<char>(image % 10);
        for (unsigned pixel = 0; pixel < side * side; ++pixel) {
            pixels += static_cast<char>(random() % (pixel / side == 2 * (image % 10) ? 256 : 160));
        }
    }
    writeFile(file, test::idxBytes(0x08, {count, side, side}, pixels));
    writeFile("train-labels", test::idxBytes(0x08, {count}, labels));
}

class Timer {
public:
    explicit Timer(QString data) : m_data(std::move(data)) {
        m_window.resize(ui::MainWindow::smallestPlanned);
        m_window.show();
        QObject::connect(&m_studio, &studio::Studio::refused,
                         [](const studio::Refusal& refusal) { qFatal("%s", qPrintable(refusal.message)); });
        QObject::connect(&m_studio.experiments(), &studio::Experiments::done, [this] { m_isDone = true; });
        QObject::connect(&m_pulse, &QTimer::timeout,
                         [this] { m_stall = std::max(m_stall, std::exchange(m_sincePulse, {}).seconds()); });
        m_pulse.start(5);
    }

    void timeAll() {
        timeTraining();
        timeViews();
        timeResults();
    }

private:
    /// `command` is the same through the command line, if it has the feature.
    void time(const std::string& name, const QString& command, const std::function<void()>& start,
              const std::function<bool()>& isOver) {
        const Stopwatch process;
        QProcess cli;
        if (!command.isEmpty()) {
            cli.start(QApplication::applicationDirPath() + "/epochscope-cli",
                      QString(command).replace("DATA", m_data).split(' '));
            if (!cli.waitForFinished(-1) || cli.exitCode() != 0) {
                qFatal("%s", cli.readAllStandardError().constData());
            }
        }
        const std::string inCli = command.isEmpty() ? "" : fmt::format("{:.2f}", process.seconds());
        m_isDone = false;
        m_stall = 0;
        m_sincePulse.restart();
        const Stopwatch clock;
        start();
        secondsUntil(isOver);
        fmt::print("| {} | {} | {:.2f} | {:.2f} |\n", name, inCli, clock.seconds(),
                   std::max(m_stall, m_sincePulse.seconds()));
    }

    [[nodiscard]] std::function<bool()> reaches(State state) {
        return [this, state] { return !m_studio.loader().isBusy() && m_studio.snapshot().state == state; };
    }

    void timeTraining() {
        time(
            "open", "inspect DATA", [&] { m_window.open(QDir::current().filePath(m_data), false); },
            reaches(State::Paused));
        for (const unsigned epochs : {2, 3}) {
            time(
                fmt::format("train to epoch {}", epochs),
                epochs == 2 ? "train DATA --epochs 2 -o p" : "resume p --epochs 3",
                [&] {
                    TrainingSettings settings = m_studio.design().training;
                    settings.epochs = epochs;
                    m_studio.changeTraining({}, settings);
                    if (epochs == 2) {
                        m_studio.setTraining(true);
                    }
                },
                [&] {
                    return m_studio.snapshot().results &&
                           m_studio.snapshot().step == epochs * m_studio.snapshot().stepsInEpoch;
                });
        }
        emit m_studio.opened({}, false);
    }

    void timeViews() {
        for (QAction* page : m_window.findChild<ui::ViewGrid*>()->pageActions()) {
            if (page->isVisible()) {
                time(
                    page->text().remove('&').toStdString() + " page", {},
                    [&] {
                        page->trigger();
                        m_studio.ask([this](Session&) { return [this] { m_isDone = true; }; });
                    },
                    [this] { return m_isDone; });
            }
        }
    }

    void timeResults() {
        studio::Experiments& experiments = m_studio.experiments();
        const auto isDone = [this] { return m_isDone; };
        time(
            "predict", "predict p DATA",
            [&] {
                m_studio.predict(
                    [file = toPath(m_data), source = m_studio.design().data](const Encoding& encoding,
                                                                             const Progress& progress) {
                        return loadSamples(file, source, encoding, Targets::Skipped, progress);
                    },
                    [this](const studio::Prediction&) { m_isDone = true; });
            },
            isDone);
        time("report", "report p -o r.html", [&] { experiments.saveReport("w.html"); }, isDone);
        for (std::size_t i = 0; i < choicesOf(ExportFormat{}).size(); ++i) {
            const std::string format = choicesOf(ExportFormat{})[i].name;
            time(
                "export " + format, QString("export p --format %1 -o cli-%1").arg(format.c_str()),
                [&] { experiments.exportRun(static_cast<ExportFormat>(i), "window-" + format); }, isDone);
        }
        time(
            "rewind", "resume p --from-epoch 1", [&] { m_studio.rewind({0}); },
            [this] { return m_studio.snapshot().future != nullptr; });
        time(
            "find a rate", "sweep DATA --find-rate", [&] { experiments.findRate(); },
            [&] { return !experiments.job().isBusy(); });
        time(
            "sweep two seeds", "sweep DATA --epochs 3 --seeds 2 -o p",
            [&] { experiments.sweep({.variations = {}, .seeds = 2}); }, isDone);
        time("save all runs", {}, [&] { experiments.saveAllRuns("all.epochscope"); }, isDone);
        time(
            "import", "import DATA --weights cli-safetensors -o p",
            [&] { m_studio.importWeights("window-safetensors"); }, reaches(State::Paused));
    }

    QString m_data;
    studio::Studio m_studio;
    ui::MainWindow m_window{m_studio};
    QTimer m_pulse;
    Stopwatch m_sincePulse;
    double m_stall = 0;
    bool m_isDone = false;
};

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    const TimingProgram program(argc, argv);
    QStringList counts = QApplication::arguments().mid(1);
    const bool wantsImages = counts.removeOne("--images");
    const QString data = wantsImages ? "train-images" : "t.csv";
    for (const QString& rows : counts) {
        QDir(program.home()).mkdir(rows);
        QDir::setCurrent(program.home() + '/' + rows);
        (wantsImages ? writeImages : writeTable)(toPath(data), rows.toUInt());
        fmt::print("\n| {} samples, seconds | Command line | Window | Its longest stall |\n",
                   rows.toStdString());
        Timer(data).timeAll();
    }
}
