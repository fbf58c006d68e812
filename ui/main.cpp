#include "common/theme.h"
#include "studio/examples.h"
#include "window/main_window.h"
#include "window/screenshot.h"
#include "window/view_grid.h"
#include "workflow/exit_status.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

#include <iostream>

namespace {

using namespace epochscope;

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription(QObject::tr("Design a neural network and watch it learn."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("file", QObject::tr("Data, a design or a project."), "[file]");
    parser.addOptions({
        {"example", QObject::tr("Open one of the gallery's examples or lessons, such as spirals."), "name"},
        {"device", QObject::tr("auto, gpu, cpu, a number from `epochscope-cli devices`, or part of a name."),
         "device", "auto"},
        {"train", QObject::tr("Start training at once.")},
        {"views", QObject::tr("The views to open, such as network,outcome,health."), "names"},
        {"theme", QObject::tr("light or dark."), "theme"},
        {"screenshot",
         QObject::tr("Save the window as PNG and exit; with --train, once training at full speed has ended."),
         "file"},
        {"after",
         QObject::tr("Take the screenshot after this many seconds of training at the design's own pace."),
         "seconds"},
    });
}

QString fileToOpen(const QCommandLineParser& parser) {
    if (parser.positionalArguments().size() + parser.values("example").size() > 1) {
        throw InputError("Give only one file or example.");
    }
    QStringList names;
    for (const char* shelf :
         std::span(studio::shelves).first(parser.isSet("example") ? studio::shelves.size() : 0)) {
        for (const studio::Example& example : studio::examples(shelf)) {
            if (example.name == parser.value("example")) {
                return qString(example.file);
            }
            names << example.name;
        }
    }
    if (parser.isSet("example")) {
        throw InputError("There is no such example. Choose from: " + names.join(", ").toStdString() + ".");
    }
    if (parser.isSet("train") && parser.positionalArguments().isEmpty()) {
        throw InputError("--train needs something to train on. Give a file or --example.");
    }
    return parser.positionalArguments().value(0);
}

bool wantsDark(const QCommandLineParser& parser) {
    constexpr std::array<Choice, 2> themes{{{"light", "", ""}, {"dark", "", ""}}};
    if (parser.isSet("theme")) {
        return findChoice(themes, parser.value("theme").toStdString(), "--theme") == 1;
    }
    return QSettings().value("dark", QApplication::palette().window().color().lightness() < 128).toBool();
}

std::optional<double> secondsToWait(const QCommandLineParser& parser) {
    bool isNumber = false;
    const double seconds = parser.value("after").toDouble(&isNumber);
    if (parser.isSet("after") && !(isNumber && seconds >= 0 && seconds < 1e6)) {
        throw InputError("--after takes a number of seconds.");
    }
    return isNumber ? std::optional(seconds) : std::nullopt;
}

int run() {
    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse(QApplication::arguments())) {
        throw InputError(parser.errorText().toStdString() + " See --help.");
    }
    parser.process(QApplication::arguments());
    const QString file = fileToOpen(parser);
    ui::applyTheme(wantsDark(parser));

    studio::Studio studio(parser.value("device").toStdString());
    ui::MainWindow window(studio);
    if (parser.isSet("screenshot")) {
        const ui::ScreenshotWish wish{parser.value("screenshot"), !file.isEmpty(), parser.isSet("train"),
                                      secondsToWait(parser)};
        window.resize(ui::MainWindow::smallestPlanned);
        ui::screenshotAndExit(window, studio, wish);
        if (wish.trains && !wish.afterSeconds) {
            QObject::connect(&studio, &studio::Studio::opened, &studio, [&studio] { studio.setPace(0); });
        }
    }
    if (parser.isSet("views")) {
        studio::Views views;
        for (const QString& name : parser.value("views").split(',')) {
            views.insert(parseChoice<View>(name.toStdString(), "--views"));
        }
        QObject::connect(
            &studio, &studio::Studio::opened, &window,
            [&window, views] { window.findChild<ui::ViewGrid*>()->openOnly(views); },
            Qt::SingleShotConnection);
    }
    window.show();
    if (!file.isEmpty()) {
        window.open(file, parser.isSet("train"));
    } else if (!parser.isSet("screenshot")) {
        studio.recover();
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    prepareDrivers();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("epochscope");
    QApplication::setApplicationName("epochscope");
    QApplication::setDesktopFileName("org.epochscope.EpochScope");
    QApplication::setApplicationVersion(EPOCHSCOPE_VERSION);
    try {
        return run();
    } catch (const std::exception& error) {
        std::cerr << "epochscope: " << messageOf(error) << '\n';
        return exitStatusOf(error);
    }
}
