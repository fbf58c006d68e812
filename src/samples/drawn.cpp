#include "samples/drawn.h"

#include "network/input_error.h"
#include "shared/random.h"

#include <algorithm>
#include <bit>

namespace epochscope {
namespace {

std::string nameOfLabel(unsigned label) {
    return {static_cast<char>('A' + label)};
}

bool validates(const DrawnPoint& point, const DataSettings& settings) {
    const auto bitsOf = [](double value) { return std::bit_cast<unsigned>(static_cast<float>(value)); };
    return counter::random_unit(
               counter::random_key(settings.dataSeed, counter::PURPOSE_SPLIT, bitsOf(point.x)),
               bitsOf(point.y)) < settings.validation;
}

} // namespace

Table drawnTable(const DataSettings& settings) {
    if (settings.points.empty()) {
        throw InputError("There are no points. List some under \"points\", each as [x, y, class] or for a "
                         "sketch as [x, y].",
                         "source");
    }
    Table table;
    table.declaredTargets = 1;
    table.columns.resize(3);
    table.columns[0].name = "x";
    table.columns[1].name = "y";
    table.columns[2].name = "class";
    for (const DrawnPoint& point : settings.points) {
        table.lines.push_back(table.rows() + 1);
        table.columns[0].append({}, point.x);
        table.columns[1].append({}, point.y);
        table.columns[2].append(nameOfLabel(point.label));
    }
    table.columns.resize(settings.source == Source::Points ? 3 : 2);
    return table;
}

Dataset prepareDrawn(const DataSettings& settings) {
    // About that of points spread over the sheet, as the generated ones are.
    const double deviation = settings.scaling == Scaling::Raw ? 1 : 0.55;
    const Table table = drawnTable(settings);
    Dataset dataset;
    Encoding& encoding = dataset.encoding;
    encoding.tableColumns = static_cast<unsigned>(table.columns.size());
    for (unsigned i = 0; i < encoding.tableColumns; ++i) {
        (i + 1 < encoding.tableColumns ? encoding.inputs : encoding.targets)
            .push_back({table.columns[i].name, i, 0, i < 2 ? deviation : 1});
    }
    const unsigned lastLabel = std::max(std::ranges::max(settings.points, {}, &DrawnPoint::label).label, 1U);
    for (unsigned label = 0; settings.source == Source::Points && label <= lastLabel; ++label) {
        encoding.classes.push_back(nameOfLabel(label));
    }
    dataset.reach = 1;
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
        const DrawnPoint& point = settings.points[row];
        // The first always trains, so that some point does.
        (row > 0 && validates(point, settings) ? dataset.split.validation : dataset.split.training)
            .push_back(row);
        dataset.reach = std::max({dataset.reach, std::abs(point.x), std::abs(point.y)});
    }
    setSamples(dataset, encode(table, encoding, Targets::Wanted).samples, settings);
    return dataset;
}

DrawnPoint roundedPoint(double x, double y, unsigned label) {
    return {std::round(x * 1000) / 1000, std::round(y * 1000) / 1000, label};
}

DataSettings asDrawn(DataSettings settings, const Dataset& dataset) {
    if (isDrawn(settings.source)) {
        return settings;
    }
    const Encoding& encoding = dataset.encoding;
    const Samples& places = *dataset.places;
    settings.source = encoding.classifies() ? Source::Points : Source::Sketch;
    for (const std::uint32_t row : spreadOf(places.allRows(), DrawnPoint::most / 2)) {
        const double x = encoding.inputs[0].decode(places.input(row, 0));
        const float target = places.targets[row];
        settings.points.push_back(encoding.classifies()
                                      ? roundedPoint(x, encoding.inputs[1].decode(places.input(row, 1)),
                                                     static_cast<unsigned>(target))
                                      : roundedPoint(x, encoding.targets[0].decode(target), 0));
    }
    return settings;
}

} // namespace epochscope
