#include "workflow/lab_work.h"

#include "training/stopwatch.h"
#include "workflow/csv_writing.h"
#include "workflow/defaults.h"

#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>
#include <QScopeGuard>
#include <fmt/format.h>

namespace epochscope {

lab::Entrant entrantFor(const Opened* opened) {
    if (opened == nullptr) {
        const Opened standIn =
            openDesign(parseJson(R"({"data": {"source": "shapes", "samples": 20000, "noise": 0.2},
            "layers": [256, 128], "training": {"batch": 128, "epochs": 10}})"),
                       [](double) {});
        return entrantFor(&standIn);
    }
    if (!opened->dataset) {
        throw InputError("A Hopfield network takes no steps to time. Open another network.");
    }
    const Network network = networkOf(opened->design, opened->dataset->encoding);
    validate(network);
    return {network, opened->design.training, opened->dataset,
            flattened(opened->design.weights, network).value_or(std::vector<float>())};
}

std::string reportCsv(const lab::Report& report) {
    std::vector<std::string> keys;
    for (const Json& row : report.rows) {
        for (const auto& item : row.items()) {
            if (std::ranges::count(keys, item.key()) == 0) {
                keys.push_back(item.key());
            }
        }
    }
    std::string csv = fmt::format("{}\n", fmt::join(keys, ","));
    for (const Json& row : report.rows) {
        std::vector<std::string> cells(keys.size());
        std::ranges::transform(keys, cells.begin(), [&](const std::string& key) {
            const Json value = row.value(key, Json());
            return value.is_string() ? csvCell(value.get<std::string>())
                                     : (value.is_null() ? ""
                                                        : (value.is_number_float()
                                                               ? fmt::format("{:.6g}", value.get<double>())
                                                               : value.dump()));
        });
        csv += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return csv;
}

std::string reportText(const lab::Report& report, bool withCurves) {
    std::string text;
    for (const Plot& plot : report.plots) {
        if (plot.kind != Plot::Kind::Curves) {
            text += plot.title + '\n';
            for (const Entry& entry : plot.entries) {
                text += entry.text.empty() ? fmt::format("  {}:\n", entry.label)
                                           : fmt::format("    {:<24} {}\n", entry.label, entry.text);
            }
        } else if (withCurves) {
            text += fmt::format("{} ({}: {})\n", plot.title, plot.xName, plot.yName);
            for (const Series& series : plot.series) {
                text += "  " + series.name;
                for (const auto& [x, y] : series.points) {
                    text += fmt::format("  {:.0f}: {:.4g}", x, y);
                }
                text += '\n';
            }
        }
    }
    for (const std::string& finding : report.findings) {
        text += finding + '\n';
    }
    return text;
}

double timeOwnKernel(const OwnKernel& kernel, const Progress& progress) {
    QStringList arguments{"lab",      "own-kernel",
                          "--like",   describe(kernel.way).name,
                          "--device", QString::number(kernel.device + 1)};
    for (const auto& setting : lab::LayerSize::settings()) {
        arguments << QString("--") + setting.key << QString::number(setting.get(kernel.size));
    }
    QProcess child;
    // A kernel may print without end.
    child.setStandardOutputFile(QProcess::nullDevice());
    child.start(QCoreApplication::applicationDirPath() + "/epochscope-cli", arguments);
    if (!child.waitForStarted()) {
        throw std::runtime_error(
            "epochscope-cli, which runs your kernel, is not beside this program. Install or build it too.");
    }
    child.write(QByteArray::fromStdString(kernel.source));
    child.closeWriteChannel();
    const QScopeGuard stop([&] {
        child.kill();
        child.waitForFinished();
    });
    for (const Stopwatch clock; child.state() != QProcess::NotRunning && !child.waitForFinished(100);
         progress(clock.seconds() / kernel.timeLimit)) {
        if (clock.seconds() > kernel.timeLimit) {
            throw std::runtime_error(fmt::format("It was stopped after {:g} seconds. Look for a loop that "
                                                 "never ends, or choose a smaller layer.",
                                                 kernel.timeLimit));
        }
    }
    // Drivers print there too, so the child's own answer is its last line.
    const Json answer =
        Json::parse(child.readAllStandardError().trimmed().split('\n').back().toStdString(), nullptr, false);
    if (!answer.is_object()) {
        throw std::runtime_error("It crashed its process. Look for a read or a write outside an array.");
    }
    if (answer.contains("error")) {
        throw std::runtime_error(answer["error"].get<std::string>());
    }
    return answer.at("seconds");
}

std::map<int, std::string> errorsByLine(const std::string& message) {
    // "file:12:5: error: …", or from PoCL "error: file:12:5: …".
    static const QRegularExpression place(R"(:(\d+):\d+(?: <[^>]*>)?: (?!note|warning)(?:error: )?(.*))");
    std::map<int, std::string> errors;
    for (const QRegularExpressionMatch& match : place.globalMatch(QString::fromStdString(message))) {
        errors.try_emplace(match.captured(1).toInt(), match.captured(2).toStdString());
    }
    return errors;
}

} // namespace epochscope
