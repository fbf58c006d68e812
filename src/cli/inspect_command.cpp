#include "cli/commands.h"
#include "cli/design_options.h"
#include "network/text.h"
#include "samples/class_index.h"
#include "workflow/data_loading.h"
#include "workflow/opening.h"

#include <fmt/format.h>

#include <iostream>

namespace epochscope::cli {
namespace {

struct InspectOptions {
    std::string input;
    DesignOptions design;
    bool asJson = false;
};

Json report(const Table& table, const DataSettings& settings) {
    const Survey survey = surveyTable(table, settings);
    Json columns = Json::array();
    for (const ColumnFacts& column : survey.columns) {
        columns.push_back({{"name", column.name},
                           {"type", describe(column.type).name},
                           {"role", describe(column.role).name},
                           {"missing", column.missing},
                           {"values", column.range},
                           {"histogram", column.histogram},
                           {"remark", column.remark}});
        if (column.strayRow) {
            columns.back()["remark"] = cellMistake(table, *column.strayRow, columns.size() - 1, column.type);
        }
    }
    return {{"rows", survey.rows},
            {"header", table.hasHeader},
            {"columns", columns},
            {"task", survey.classifies ? "classify" : "regress"},
            {"split", describe(survey.split).name},
            {"notes", survey.notes()}};
}

Json report(const Images& images, const DataSettings&) {
    const auto classes = ClassIndex::collect(images.labels, images.pixels.allRows(), maxClasses)
                             .value_or(std::vector<std::string>());
    std::vector<std::size_t> counts(classes.size());
    for (const std::uint32_t label :
         classes.empty() ? Rows() : ClassIndex(classes).indicesOf(images.labels)) {
        ++counts[label];
    }
    return {{"rows", images.pixels.rows},
            {"shape", images.shape},
            {"classes", classes},
            {"counts", counts},
            {"notes", images.notes}};
}

std::string barsOf(const std::vector<unsigned>& histogram) {
    constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::string text;
    for (const std::uint64_t count : histogram) {
        const std::uint64_t most = std::ranges::max(histogram);
        text += bars.at((count * (bars.size() - 1) + most - 1) / most);
    }
    return text;
}

void print(const Json& found) {
    if (found.contains("shape")) {
        std::cout << fmt::format("{} images of {}\n", found["rows"].dump(),
                                 fmt::join(found["shape"].get<std::vector<unsigned>>(), " × "));
        for (std::size_t i = 0; i < found["classes"].size(); ++i) {
            std::cout << fmt::format("{:>8}  {}\n", found["counts"][i].dump(),
                                     epochscope::quoted(found["classes"][i].get<std::string>()));
        }
    } else {
        std::cout << fmt::format("{} rows, {} a header; task: {}; split: {}\n", found["rows"].dump(),
                                 found["header"] ? "with" : "without", found["task"].get<std::string>(),
                                 found["split"].get<std::string>());
        constexpr const char* line = "{:>4} {:<24} {:<8} {:<7} {:>7} {:<16} {}\n";
        std::cout << fmt::format(line, "", "name", "type", "role", "missing", "histogram", "values");
        std::size_t number = 0;
        for (const Json& column : found["columns"]) {
            const auto text = [&](const char* key) { return column[key].get<std::string>(); };
            std::cout << fmt::format(line, ++number, epochscope::quoted(text("name")), text("type"),
                                     text("role"), column["missing"].dump(), barsOf(column["histogram"]),
                                     epochscope::quoted(text("values")))
                      << (text("remark").empty() ? "" : "       " + text("remark") + '\n');
        }
    }
    for (const Json& note : found["notes"]) {
        std::cout << note.get<std::string>() << '\n';
    }
}

void inspect(const InspectOptions& options) {
    Design design;
    applyJson(options.design.appliedTo(designJsonFor(options.input)), design);
    const Found found = readSource(design.data, [](double) {});
    const Json json = aboutFile(options.input, [&] {
        return std::visit([&](const auto& data) { return report(data, design.data); }, found.data);
    });
    if (options.asJson) {
        std::cout << jsonText(json) << '\n';
    } else {
        print(json);
    }
}

} // namespace

void addInspectCommand(CLI::App& app) {
    const auto options = std::make_shared<InspectOptions>();
    CLI::App* command =
        app.add_subcommand("inspect", "Show what some data holds, and what `train` would guess about it.");
    command->add_option("data", options->input, "A table, images or a design.")->required();
    options->design.addDataOptionsTo(*command);
    command->add_flag("--json", options->asJson, "Print JSON.");
    command->callback([options] { inspect(*options); });
}

} // namespace epochscope::cli
