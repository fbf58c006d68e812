#include "workflow/prediction.h"

#include "training/metrics.h"
#include "workflow/csv_writing.h"
#include "workflow/defaults.h"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace epochscope {
namespace {

std::string headerOf(const Encoding& encoding) {
    std::vector<std::string> cells;
    cells.reserve(encoding.targets.size() + encoding.classes.size());
    for (const Feature& target : encoding.targets) {
        cells.push_back(csvCell(target.name));
    }
    for (const std::string& name : encoding.classes) {
        cells.push_back(csvCell("p(" + name + ")"));
    }
    return fmt::to_string(fmt::join(cells, ","));
}

/// Seven digits of the target's spread, however far from zero its values lie.
std::string valueText(const Feature& target, float answer) {
    const double value = target.decode(answer);
    const double extraDigits =
        std::clamp(std::ceil(std::log10(std::abs(value) / target.deviation)), 0.0, 10.0);
    return fmt::format("{:.{}g}", value, 7 + static_cast<int>(extraDigits));
}

std::string rowOf(const Encoding& encoding, std::span<const float> answers) {
    if (encoding.classifies()) {
        return fmt::format("{},{:.7g}", csvCell(encoding.classes[classOf(answers)]),
                           fmt::join(probabilitiesOf(answers), ","));
    }
    std::string row;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        row += (i == 0 ? "" : ",") + valueText(encoding.targets[i], answers[i]);
    }
    return row;
}

} // namespace

std::vector<float> predictWith(Backend& backend, const SavedRun& run, Samples samples) {
    // Nothing is trained, so neither room for a batch nor the tensor cores' kernels are needed.
    const auto model =
        backend.createModel(networkOf(run.design, run.encoding), {.batch = 2, .precision = Precision::Fp32});
    model->load({.weights = run.state.model.weights});
    return model->predict(backend.upload(std::make_shared<Samples>(std::move(samples))));
}

void writePredictions(const Encoding& encoding, std::span<const float> answers, std::size_t samples,
                      const std::vector<std::string>& files, std::ostream& out) {
    const std::size_t outputs = answers.size() / samples;
    if (const auto bad = std::ranges::find_if(answers, [](float answer) { return !std::isfinite(answer); });
        bad != answers.end()) {
        throw std::runtime_error(fmt::format("Sample {} lies so far outside the training data that the "
                                             "network overflows. Correct or remove it.",
                                             (bad - answers.begin()) / outputs + 1));
    }
    out << headerOf(encoding) << (files.empty() ? "\n" : ",file\n");
    for (std::size_t row = 0; row < samples; ++row) {
        out << rowOf(encoding, answers.subspan(row * outputs, outputs))
            << (files.empty() ? "" : ',' + csvCell(files[row])) << '\n';
    }
}

} // namespace epochscope
