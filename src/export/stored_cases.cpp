#include "export/stored_cases.h"

#include "training/metrics.h"
#include "workflow/prediction.h"
#include "workflow/typed_cases.h"

#include <fmt/core.h>

namespace epochscope {
namespace {

Encoded tableCasesOf(const Encoding& encoding, StoredCases& cases) {
    std::vector<std::vector<std::string>> texts(cases.count);
    for (std::size_t row = 0; row < cases.count; ++row) {
        for (const Feature& feature : encoding.inputs) {
            const double share = static_cast<double>((cases.inputs.size() * 5 + row) % 9) / 8;
            const double value = feature.range.empty() ? feature.mean + share * feature.deviation
                                                       : std::lerp(feature.range[0], feature.range[1], share);
            if (feature.type == ColumnType::Number) {
                texts[row].push_back(
                    fmt::format("{}", double{cases.inputs.emplace_back(static_cast<float>(value))}));
            } else if (feature.type == ColumnType::Date) {
                texts[row].push_back(
                    dateText(cases.inputs.emplace_back(static_cast<float>(std::round(4 * value) / 4))));
            } else {
                const std::size_t place = row % std::max<std::size_t>(feature.categories.size(), 1);
                texts[row].push_back(feature.categories.empty() ? "" : feature.categories[place]);
                cases.inputs.push_back(feature.categories.empty() ? NAN : static_cast<float>(place));
            }
        }
    }
    return encode(typedCases(encoding, texts), encoding, Targets::Skipped);
}

Encoded imageCasesOf(const Encoding& encoding, std::size_t count) {
    Images images;
    images.shape = encoding.imageShape;
    images.pixels.rows = static_cast<std::uint32_t>(count);
    images.pixels.width = encoding.inputCount();
    for (std::size_t row = 0; row < count; ++row) {
        for (unsigned place = 0; place < images.pixels.width; ++place) {
            images.pixels.bytes.push_back(static_cast<std::uint8_t>(
                (channelsFirst(encoding.inputShape(), place) % 97 * 7 + row * 80) % 256));
        }
    }
    return encode(std::move(images), encoding, Targets::Skipped);
}

} // namespace

StoredCases storedCasesOf(const PortableModel& model, Backend& backend) {
    const Encoding& encoding = model.encoding;
    StoredCases cases;
    const auto outputs = predictWith(
        backend, model.run,
        (encoding.imageShape.empty() ? tableCasesOf(encoding, cases) : imageCasesOf(encoding, cases.count))
            .samples);
    const std::size_t width = model.network.outputs();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (!encoding.classifies()) {
            cases.answers.push_back(static_cast<float>(encoding.targets[i % width].decode(outputs[i])));
        } else if (i % width == 0) {
            std::ranges::copy(probabilitiesOf(std::span(outputs).subspan(i, width)),
                              std::back_inserter(cases.answers));
        }
    }
    return cases;
}

} // namespace epochscope
