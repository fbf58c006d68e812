#include "project/project_file.h"

#include "project/encoding_json.h"
#include "project/project_database.h"
#include "project/run_tables.h"

#include <QFile>
#include <QFileInfo>
#include <fmt/core.h>

namespace epochscope {
namespace {

using sqlite::Database;
using sqlite::Statement;

bool isMissingOrEmpty(const Path& file) {
    const QFileInfo info(qString(file));
    return !info.exists() || (info.isFile() && info.size() == 0);
}

std::int64_t lastRunIn(const Database& database) {
    return database.wholeFrom("SELECT max(run) FROM runs");
}

Design designIn(const std::string& text, const Path& project) {
    Design design;
    applyJson(parseDesign(text, absolute(project).parent_path()), design);
    return design;
}

std::int64_t writeRun(const Database& database, const Path& project, const SavedRun& run,
                      std::int64_t firstNew) {
    const bool isOwn = run.number > 0 && run.number <= lastRunIn(database) &&
                       RunTables(database, run.number).facts().first.revision == run.facts.revision;
    const std::int64_t number = isOwn ? run.number : lastRunIn(database) + 1;
    database.prepare("INSERT OR REPLACE INTO runs (run, design, encoding, device) VALUES (?, ?, ?, ?)")
        .run(number, jsonText(designJson(run.design, absolute(project).parent_path())),
             jsonText(encodingJson(run.encoding)), run.device);
    const RunTables tables(database, number);
    const RunState& state = run.state;
    tables.write(state.history);
    tables.write(state.switches);
    for (const ModelState& checkpoint : run.earlier) {
        tables.write(checkpoint);
    }
    if (state.bookmark.best && std::ranges::count(tables.checkpointSteps(), state.bestModel.step) == 0) {
        tables.write(state.bestModel);
    }
    tables.write(state.model);

    RunFacts facts = run.facts;
    const auto steps = tables.checkpointSteps();
    facts.step = steps.empty() ? 0 : steps.back();
    facts.sweep = facts.sweep == newSweep ? firstNew : facts.sweep;
    ++facts.revision;
    tables.write(facts, state.bookmark);
    if (facts.parent) {
        RunTables(database, facts.parent->run).pin(facts.parent->step);
    }

    if (!state.model.weights.empty()) {
        tables.thinCheckpoints(checkpointsToKeep(state.model.weights.size()), state.bookmark);
    }
    return number;
}

SavedRun runIn(const Database& database, const Path& project, std::int64_t number,
               std::optional<std::uint64_t> step) {
    Statement row = database.prepare("SELECT design, encoding, device FROM runs WHERE run = ?");
    if (!row.with(number).next()) {
        const std::int64_t last = lastRunIn(database);
        throw InputError(
            last == 0 ? "The project has no run."
                      : fmt::format("There is no run {}. The project's runs go from 1 to {}.", number, last));
    }
    const RunTables tables(database, number);
    const auto [facts, bookmark] = tables.facts();
    return {designIn(row.text(0), project),
            readEncoding(parseJson(row.text(1))),
            row.text(2),
            {tables.history(), tables.checkpoint(step.value_or(facts.step)), tables.switches(), bookmark,
             bookmark.best ? tables.checkpoint(bookmark.best->step) : ModelState()},
            facts,
            number};
}

} // namespace

bool isProjectFile(const Path& file) {
    QFile device(file);
    return file.extension() == projectExtension ||
           (is_regular_file(file) && device.open(QIODevice::ReadOnly) &&
            device.read(15) == "SQLite format 3");
}

void expectHarmless(const Path& file, const Design& design) {
    std::error_code missing;
    const bool isData =
        equivalent(file, design.data.file, missing) || equivalent(file, design.data.test, missing);
    if (isData || (!isMissingOrEmpty(file) && isProjectFile(file))) {
        throw InputError(fmt::format("{}: This is {}, which must not be written over. Choose another name.",
                                     pathText(file), isData ? "the run's data" : "a project"));
    }
}

void expectCanAddRun(const Path& project) {
    aboutFile(project, [&] {
        const QFileInfo info(qString(project));
        if (!QFileInfo(info.absolutePath()).isWritable() || (info.exists() && !info.isWritable())) {
            throw InputError("The project cannot be written. Check that its folder exists and is not "
                             "read-only, or save elsewhere.");
        }
        if (!isMissingOrEmpty(project)) {
            expectContent(project);
            expectProject(Database(project, false));
        }
    });
}

std::vector<std::int64_t> keepRuns(const Path& project, std::span<const SavedRun> runs) {
    expectCanAddRun(project);
    return aboutFile(project, [&] {
        Database database = beginWriting(project);
        const std::int64_t firstNew = lastRunIn(database) + 1;
        std::vector<std::int64_t> numbers;
        for (const SavedRun& run : runs) {
            numbers.push_back(writeRun(database, project, run, firstNew));
        }
        database.execute("COMMIT");
        return numbers;
    });
}

std::int64_t copyRuns(const Path& from, const Path& to, std::optional<std::int64_t> only) {
    expectCanAddRun(to);
    const Database source = aboutFile(from, [&] { return beginReading(from); });
    Database target = aboutFile(to, [&] { return beginWriting(to); });
    const std::int64_t shift = lastRunIn(target);
    for (std::int64_t number = only.value_or(1); number <= only.value_or(lastRunIn(source)); ++number) {
        SavedRun run = aboutFile(from, [&] { return runIn(source, from, number, {}); });
        const RunTables tables(source, std::exchange(run.number, 0));
        RunFacts& facts = run.facts;
        facts.parent = facts.parent && !only
                           ? std::optional(Moment{facts.parent->run + shift, facts.parent->step})
                           : std::nullopt;
        facts.sweep = facts.sweep > 0 && !only ? facts.sweep + shift : 0;
        const RunTables copy(target, writeRun(target, to, run, 0));
        for (const std::uint64_t step : tables.checkpointSteps()) {
            copy.write(tables.checkpoint(step));
        }
    }
    const std::int64_t last = lastRunIn(target);
    target.execute("COMMIT");
    return last;
}

std::int64_t countRuns(const Path& project) {
    return aboutFile(project, [&] { return lastRunIn(beginReading(project)); });
}

std::vector<RunSummary> listRuns(const Path& project) {
    return aboutFile(project, [&] {
        const Database database = beginReading(project);
        std::vector<RunSummary> runs;
        for (Statement row = database.prepare("SELECT run, design FROM runs ORDER BY run"); row.next();) {
            const RunTables tables(database, row.whole(0));
            const auto [facts, bookmark] = tables.facts();
            runs.push_back({row.whole(0), designIn(row.text(1), project), facts, tables.history(), bookmark});
        }
        return runs;
    });
}

std::pair<std::vector<std::uint64_t>, RunFacts> checkpointsOf(const Path& project, std::int64_t number) {
    return aboutFile(project, [&] {
        const Database database = beginReading(project);
        const RunTables tables(database, number);
        return std::pair(tables.checkpointSteps(), tables.facts().first);
    });
}

SavedRun readRun(const Path& project, std::int64_t number, std::optional<std::uint64_t> step) {
    return aboutFile(project, [&] { return runIn(beginReading(project), project, number, step); });
}

void addHopfieldDesign(const Path& project, const Design& design) {
    expectCanAddRun(project);
    aboutFile(project, [&] {
        Database database = beginWriting(project);
        database.prepare("INSERT INTO hopfield VALUES (?)").run(jsonText(designJson(design)));
        database.execute("COMMIT");
    });
}

std::vector<Design> readHopfieldDesigns(const Path& project) {
    return aboutFile(project, [&] {
        const Database database = beginReading(project);
        std::vector<Design> designs;
        for (Statement row = database.prepare("SELECT design FROM hopfield ORDER BY rowid"); row.next();) {
            designs.push_back(designIn(row.text(0), project));
        }
        return designs;
    });
}

} // namespace epochscope
