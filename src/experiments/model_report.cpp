#include "experiments/model_report.h"

#include "experiments/effects.h"
#include "network/layer_text.h"
#include "training/confusion.h"
#include "training/doctor.h"
#include "training/judgement.h"
#include "workflow/data_loading.h"
#include "workflow/report_painting.h"

#include <fmt/format.h>

#include <numeric>
#include <ranges>

namespace epochscope {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* pageStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f2e; background: #fff; max-width: 1060px; margin: 32px auto; padding: 0 16px }
h1 { margin-bottom: 0 } h2 { margin-top: 36px; border-bottom: 1px solid #dfe2ec }
p { color: #4a5266 } img { max-width: 100%; margin: 8px 12px 8px 0; vertical-align: top }
div { overflow-x: auto } table { border-collapse: collapse; margin: 8px 0; font-variant-numeric: tabular-nums }
th, td { padding: 3px 12px; border-bottom: 1px solid #dfe2ec; text-align: right }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
)";

/// All text goes in through these methods, which escape it.
class Page {
public:
    explicit Page(const std::string& title)
        : m_html(fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta "
                             "name=\"viewport\" content=\"width=device-width\">\n"
                             "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
                             escaped(title), pageStyle)) {}

    void heading(const std::string& text) { m_html += fmt::format("<h2>{}</h2>\n", escaped(text)); }
    void words(const std::string& text) {
        m_html += text.empty() ? "" : fmt::format("<p>{}</p>\n", escaped(text));
    }

    /// The first row is the header. `shadeOf` gives a cell a colour, or nothing.
    void table(const std::vector<Cells>& rows,
               const std::function<std::string(std::size_t, std::size_t)>& shadeOf = {}) {
        m_html += "<div><table>\n";
        for (std::size_t row = 0; row < rows.size(); ++row) {
            m_html += "<tr>";
            for (std::size_t column = 0; column < rows[row].size(); ++column) {
                const bool isShaded = shadeOf && row > 0 && column > 0;
                m_html += fmt::format(
                    "<{0}{1}>{2}</{0}>", row == 0 ? "th" : "td",
                    isShaded ? fmt::format(" style=\"background: {}\"", shadeOf(row - 1, column - 1)) : "",
                    escaped(rows[row][column]));
            }
            m_html += "</tr>\n";
        }
        m_html += "</table></div>\n";
    }

    void plots(const std::vector<Plot>& all) {
        for (const Plot& plot : all) {
            const QSize size(all.size() > 2 ? 340 : 510, plot.kind == Plot::Kind::Bars
                                                             ? 40 + 26 * static_cast<int>(plot.entries.size())
                                                             : 340);
            m_html += fmt::format("<img width=\"{}\" alt=\"{}\" src=\"data:image/png;base64,{}\">",
                                  size.width(), escaped(plot.title.empty() ? plot.xName : plot.title),
                                  viewOf(plotPicture(plot, size).toBase64()));
        }
        m_html += '\n';
    }

    std::string finish() { return m_html + "</body>\n</html>\n"; }

private:
    static std::string escaped(const std::string& text) {
        return QString::fromStdString(text).toHtmlEscaped().toStdString();
    }
    std::string m_html;
};

std::string percentOf(std::optional<double> share) {
    return share ? fmt::format("{:.1f}%", 100 * *share) : "–";
}

Cells metricCells(const std::string& name, const Metrics& metrics) {
    if (metrics.accuracy) {
        return {name, figureText(metrics)};
    }
    return {name, figureText(metrics), fmt::format("{:.4g}", metrics.rootMeanSquaredError.value()),
            metrics.rSquared ? fmt::format("{:.4f}", *metrics.rSquared) : "–",
            percentOf(metrics.errorOverDeviation)};
}

void addScores(Page& page, Session& session) {
    const Results results = session.results();
    const std::string part = results.validation ? "validation" : "training";
    std::vector<Cells> rows{results.training.accuracy
                                ? Cells{"", "Accuracy"}
                                : Cells{"", "Mean error", "Root mean square", "R²", "Mean error ÷ σ"}};
    for (const auto& [name, metrics] : {std::pair("test", results.test),
                                        {"validation", results.validation},
                                        {"training", results.training}}) {
        if (metrics) {
            rows.push_back(metricCells(fmt::format("This network, on the {} samples", name), *metrics));
        }
    }
    for (const Baseline& baseline : baselinesOf(session.backend(), session.run())) {
        rows.push_back(metricCells(fmt::format("Baseline: {}, on the {} samples", baseline.name, part),
                                   baseline.metrics));
    }
    page.heading("How good it is");
    page.table(rows);
    page.words(results.test ? "The test samples took part in no choice. All that follows is on the " + part +
                                  " samples."
               : results.validation ? "There is no test set. The validation samples may have guided choices, "
                                      "so their score may flatter a little."
                                    : "No samples were held out, so these scores say little about new ones.");
    if (const auto diagnosis = Doctor(session.backend(), session.run()).examine()) {
        page.words(fmt::format("{} Remedy: {}.", diagnosis->finding, diagnosis->remedy));
    }
}

void addClasses(Page& page, const Run& run, const Cells& names, const Judgement& judgement) {
    constexpr std::size_t mostInMatrix = 50;
    std::vector<Cells> rows{{"Class", "Samples", "Precision", "Recall"}};
    for (std::size_t label = 0; label < judgement.classes.size(); ++label) {
        const ClassScore& score = judgement.classes[label];
        rows.push_back({names[label], std::to_string(score.samples), percentOf(score.precision),
                        percentOf(score.recall)});
    }
    page.heading("By class");
    page.table(rows);
    if (names.size() > mostInMatrix || judgement.classes.empty()) {
        return;
    }
    const auto counts = confusionOn(run, run.validationPart().value_or(run.trainingPart())).counts;
    rows = {{"Actual ↓, predicted →"}};
    for (std::size_t truth = 0; truth < names.size(); ++truth) {
        rows.front().push_back(names[truth]);
        rows.push_back({names[truth]});
        for (std::size_t answer = 0; answer < names.size(); ++answer) {
            rows.back().push_back(std::to_string(counts[truth * names.size() + answer]));
        }
    }
    page.heading("Confusion matrix");
    page.table(rows, [&](std::size_t truth, std::size_t answer) {
        const double share =
            counts[truth * names.size() + answer] / std::max(1.0 * judgement.classes[truth].samples, 1.0);
        return fmt::format("rgba({}, {:.2f})", truth == answer ? "28, 119, 210" : "238, 128, 20",
                           0.5 * std::sqrt(share));
    });
}

Plot historyPlot(const Run& run, bool isOfLoss) {
    const Encoding& encoding = run.dataset().encoding;
    Plot plot{Plot::Kind::Curves,
              isOfLoss ? "Error" : (encoding.classifies() ? "Accuracy, %" : "Mean error"),
              "epoch",
              {},
              Plot::Ruler::FromZero,
              Plot::Ruler::FromZero,
              {{"training"}, {"validation"}}};
    for (const HistoryPoint& point : run.history().points) {
        const auto placeOf = [&](const Reading& reading) {
            return std::array{static_cast<double>(point.step) / static_cast<double>(run.stepsInEpoch()),
                              isOfLoss ? reading.loss : reading.measure * measureScale(encoding)};
        };
        plot.series[0].points.push_back(placeOf(point.training));
        if (point.validation) {
            plot.series[1].points.push_back(placeOf(*point.validation));
        }
    }
    return plot;
}

void addComparison(Page& page, const Comparison& comparison) {
    constexpr std::size_t mostRows = 30;
    std::vector<Cells> rows{{"Settings", "Runs", "Validation", "Spread"}};
    for (const Contender& contender : comparison.contenders() | std::views::take(mostRows)) {
        const auto text = [&](double score) {
            return scoreText(score, contender.runs.front()->facts.classifies);
        };
        const auto& score = contender.score;
        rows.push_back(
            {comparison.labelOf(contender), std::to_string(contender.runs.size()),
             score ? text(score->median) : describe(contender.runs.front()->facts.status).label,
             score && contender.counted.size() > 1 ? text(score->low) + " to " + text(score->high) : ""});
    }
    page.heading("Among the project's runs");
    page.words(comparison.verdict());
    page.table(rows);
    page.plots(effectsOf(comparison));
}

void addDesign(Page& page, Session& session) {
    const Run& run = session.run();
    const Design& design = session.startingDesign();
    std::vector<Cells> rows{{"Setting", "Value"},
                            {"Hidden layers", layersText(design.hidden)},
                            {"Activation", describe(firstActivation(design.hidden)).name},
                            {"Weights", std::to_string(run.model().network().weightCount())},
                            {"Trained on", lastDeviceOf(session.saved())}};
    TrainingSettings used = design.training;
    used.precision = run.model().variant().precision;
    for (const auto& setting : TrainingSettings::settings()) {
        const double value = setting.get(used);
        if (!isForImages(setting.key) || run.dataset().encoding.inputShape().isImage()) {
            rows.push_back({setting.label, setting.choices.empty()
                                               ? setting.text(value)
                                               : setting.choices[static_cast<std::size_t>(value)].label});
        }
    }
    for (const Edit& edit : run.history().edits) {
        rows.push_back({fmt::format("After step {}", edit.step), edit.key + ' ' + edit.value});
    }
    page.heading("Data");
    page.words(fmt::format("{}: {} samples to train on and {} to validate, split with data seed {}.",
                           dataName(design.data), run.trainingPart().count(),
                           run.dataset().split.validation.size(), design.data.dataSeed));
    page.words(isGenerated(design.data.source) ? "These samples are generated, not measured." : "");
    for (const ColumnFacts& column : run.dataset().survey.columns) {
        page.words(column.remark.empty() ? "" : column.name + ": " + column.remark);
    }
    for (const std::string& note : run.dataset().notes) {
        page.words(note);
    }
    page.heading("Design");
    page.table(rows);
}

} // namespace

std::string modelReport(Session& session, std::span<const RunSummary> runs, const Progress& progress) {
    const Run& run = session.run();
    const Design& design = session.startingDesign();
    Page page(design.title);
    page.words(fmt::format("An EpochScope report on {}, after {:.4g} of its {} epochs.",
                           session.number() > 0 ? fmt::format("run {}", session.number()) : "a run",
                           static_cast<double>(run.step()) / static_cast<double>(run.stepsInEpoch()),
                           run.settings().epochs));
    addScores(page, session);
    progress(0.4);
    const Cells names = classNames(design.data, run.dataset().encoding);
    const Judgement judgement = judge(run, names);
    page.plots(judgement.curves);
    if (!names.empty()) {
        addClasses(page, run, names, judgement);
    }
    progress(0.6);
    if (auto entries = importanceOfInputs(session.backend(), run, 5e10); !entries.empty()) {
        entries.resize(std::min<std::size_t>(entries.size(), 25));
        page.heading("Which inputs matter");
        page.words("How much the error rises when one input is shuffled among the samples. Inputs that "
                   "repeat each other may both seem idle.");
        page.plots({{.kind = Plot::Kind::Bars, .title = "Rise in the error", .entries = entries}});
    }
    progress(0.9);
    page.heading("Training");
    page.plots({historyPlot(run, true), historyPlot(run, false)});
    if (runs.size() > 1) {
        addComparison(page, Comparison(runs));
    }
    addDesign(page, session);
    return page.finish();
}

} // namespace epochscope
