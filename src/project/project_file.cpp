#include "project/project_file.h"

#include "project/encoding_json.h"
#include "project/sqlite.h"

#include <QFile>
#include <QFileInfo>
#include <fmt/core.h>

namespace epochscope {
namespace {

using sqlite::Database;
using sqlite::Statement;

constexpr std::int64_t applicationId = 0x45705363; // "EpSc"
/// Arrays are stored in pieces, since a blob can hold only a gigabyte.
constexpr std::size_t floatsInPiece = 1U << 22U;

constexpr const char* schema = R"(
CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    design TEXT NOT NULL,
    encoding TEXT NOT NULL,
    device TEXT NOT NULL
);
CREATE TABLE points (
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    seconds REAL NOT NULL,
    training_loss REAL NOT NULL,
    training_measure REAL NOT NULL,
    validation_loss REAL,
    validation_measure REAL,
    PRIMARY KEY (run, step)
);
CREATE TABLE edits (
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    seconds REAL NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE TABLE checkpoints (
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    array TEXT NOT NULL,
    piece INTEGER NOT NULL,
    floats BLOB NOT NULL,
    PRIMARY KEY (run, step, array, piece)
);)";

constexpr std::array stateArrays{std::pair{"weights", &ModelState::weights},
                                 std::pair{"first-moment", &ModelState::firstMoment},
                                 std::pair{"second-moment", &ModelState::secondMoment}};

void expectProject(const Database& database) {
    if (database.wholeFrom("PRAGMA application_id") != applicationId) {
        throw InputError("This is not an EpochScope project. It was left untouched: use another file.");
    }
    if (const std::int64_t version = database.wholeFrom("PRAGMA user_version");
        version != projectFormatVersion) {
        throw InputError(fmt::format("This project has format version {}, and this EpochScope reads version "
                                     "{}. It was left untouched: update EpochScope.",
                                     version, projectFormatVersion));
    }
}

Database beginWriting(const Path& project) {
    Database database(project, true);
    database.execute("BEGIN IMMEDIATE");
    if (database.wholeFrom("SELECT count(*) FROM sqlite_master") == 0) {
        database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                     applicationId, projectFormatVersion, schema));
    }
    expectProject(database);
    return database;
}

Database beginReading(const Path& project) {
    expectContent(project);
    Database database(project, false);
    database.execute("BEGIN");
    expectProject(database);
    return database;
}

void writeHistory(const Database& database, std::int64_t run, const History& history) {
    Statement addPoint = database.prepare("INSERT INTO points VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (const HistoryPoint& point : history.points) {
        const auto& validation = point.validation;
        addPoint.run(run, static_cast<std::int64_t>(point.step), point.seconds, point.training.loss,
                     point.training.measure, validation ? std::optional(validation->loss) : std::nullopt,
                     validation ? std::optional(validation->measure) : std::nullopt);
    }
    Statement addEdit = database.prepare("INSERT INTO edits VALUES (?, ?, ?, ?, ?)");
    for (const Edit& edit : history.edits) {
        addEdit.run(run, static_cast<std::int64_t>(edit.step), edit.seconds, edit.key, edit.value);
    }
}

History readHistory(const Database& database, std::int64_t run) {
    History history;
    Statement row =
        database.prepare("SELECT step, seconds, training_loss, training_measure, validation_loss, "
                         "validation_measure FROM points WHERE run = ? ORDER BY step");
    const auto reading = [&](int column) {
        return Reading{row.real(column).value_or(0), row.real(column + 1).value_or(0)};
    };
    for (row.with(run); row.next();) {
        history.points.push_back({static_cast<std::uint64_t>(row.whole(0)), row.real(1).value_or(0),
                                  reading(2), row.real(4) ? std::optional(reading(4)) : std::nullopt});
    }
    row = database.prepare("SELECT step, seconds, key, value FROM edits WHERE run = ? ORDER BY rowid");
    for (row.with(run); row.next();) {
        history.edits.push_back(
            {static_cast<std::uint64_t>(row.whole(0)), row.real(1).value_or(0), row.text(2), row.text(3)});
    }
    return history;
}

void writeCheckpoint(const Database& database, std::int64_t run, const ModelState& state) {
    Statement addPiece = database.prepare("INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?)");
    for (const auto& [name, member] : stateArrays) {
        for (std::span rest(state.*member); !rest.empty();) {
            const auto piece = rest.first(std::min(rest.size(), floatsInPiece));
            const auto number =
                static_cast<std::int64_t>(((state.*member).size() - rest.size()) / floatsInPiece);
            addPiece.run(run, static_cast<std::int64_t>(state.step), std::string(name), number,
                         std::vector(piece.begin(), piece.end()));
            rest = rest.subspan(piece.size());
        }
    }
}

ModelState readLastCheckpoint(const Database& database, std::int64_t run) {
    ModelState state;
    Statement row =
        database.prepare("SELECT step, floats FROM checkpoints WHERE run = ?1 AND array = ?2 "
                         "AND step = (SELECT max(step) FROM checkpoints WHERE run = ?1) ORDER BY piece");
    for (const auto& [name, member] : stateArrays) {
        for (row.with(run, std::string(name)); row.next();) {
            state.step = row.whole(0);
            const auto piece = row.floats(1);
            (state.*member).insert((state.*member).end(), piece.begin(), piece.end());
        }
    }
    return state;
}

bool hasTable(const Database& database, const std::string& name) {
    return database.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").with(name).next();
}

/// A row for each neuron that is off, each weight that it had, and each frozen layer.
void writeSwitches(Database& database, std::int64_t run, const Switches& switches) {
    database.execute("CREATE TABLE IF NOT EXISTS switches (run INTEGER NOT NULL REFERENCES runs, kind TEXT "
                     "NOT NULL, place INTEGER NOT NULL, value REAL)");
    Statement insert = database.prepare("INSERT INTO switches VALUES (?, ?, ?, ?)");
    const auto add = [&](const std::string& kind, std::uint64_t place, double value) {
        insert.run(run, kind, static_cast<std::int64_t>(place), value);
    };
    for (const Neuron neuron : switches.neuronsOff) {
        add("off", neuron.layer, neuron.unit);
    }
    for (const auto& [place, weight] : switches.silencedWeights) {
        add("weight", place, weight);
    }
    for (const std::size_t layer : switches.frozenLayers) {
        add("frozen", layer, 0);
    }
}

Switches readSwitches(const Database& database, std::int64_t run) {
    Switches switches;
    if (!hasTable(database, "switches")) {
        return switches;
    }
    Statement row = database.prepare("SELECT kind, place, value FROM switches WHERE run = ?");
    for (row.with(run); row.next();) {
        const auto place = static_cast<std::size_t>(row.whole(1));
        if (row.text(0) == "off") {
            switches.neuronsOff.insert({place, static_cast<unsigned>(row.whole(2))});
        } else if (row.text(0) == "weight") {
            switches.silencedWeights[place] = static_cast<float>(row.real(2).value_or(0));
        } else {
            switches.frozenLayers.insert(place);
        }
    }
    return switches;
}

bool isMissingOrEmpty(const Path& file) {
    const QFileInfo info(qString(file));
    return !info.exists() || (info.isFile() && info.size() == 0);
}

} // namespace

bool isProjectFile(const Path& file) {
    QFile device(file);
    return file.extension() == projectExtension ||
           (is_regular_file(file) && device.open(QIODevice::ReadOnly) &&
            device.read(15) == "SQLite format 3");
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

std::int64_t addRun(const Path& project, const SavedRun& run) {
    expectCanAddRun(project);
    return aboutFile(project, [&] {
        Database database = beginWriting(project);
        database.prepare("INSERT INTO runs (design, encoding, device) VALUES (?, ?, ?)")
            .run(jsonText(designJson(run.design, absolute(project).parent_path())),
                 jsonText(encodingJson(run.encoding)), run.device);
        const std::int64_t number = database.wholeFrom("SELECT last_insert_rowid()");
        writeHistory(database, number, run.history);
        writeCheckpoint(database, number, run.state);
        writeSwitches(database, number, run.switches);
        database.execute("COMMIT");
        return number;
    });
}

std::int64_t countRuns(const Path& project) {
    return aboutFile(project, [&] { return beginReading(project).wholeFrom("SELECT max(run) FROM runs"); });
}

void addHopfieldDesign(const Path& project, const Design& design) {
    expectCanAddRun(project);
    aboutFile(project, [&] {
        Database database = beginWriting(project);
        database.execute("CREATE TABLE IF NOT EXISTS hopfield (design TEXT NOT NULL)");
        database.prepare("INSERT INTO hopfield VALUES (?)").run(jsonText(designJson(design)));
        database.execute("COMMIT");
    });
}

std::vector<Design> readHopfieldDesigns(const Path& project) {
    return aboutFile(project, [&] {
        const Database database = beginReading(project);
        std::vector<Design> designs;
        if (hasTable(database, "hopfield")) {
            for (Statement row = database.prepare("SELECT design FROM hopfield ORDER BY rowid");
                 row.next();) {
                applyJson(parseDesign(row.text(0), {}), designs.emplace_back());
            }
        }
        return designs;
    });
}

SavedRun readRun(const Path& project, std::optional<std::int64_t> number) {
    return aboutFile(project, [&] {
        const Database database = beginReading(project);
        const std::int64_t latest = database.wholeFrom("SELECT max(run) FROM runs");
        const std::int64_t wanted = number.value_or(latest);
        Statement row = database.prepare("SELECT design, encoding, device FROM runs WHERE run = ?");
        if (!row.with(wanted).next()) {
            throw InputError(
                latest == 0
                    ? "The project has no run."
                    : fmt::format("There is no run {}. The project's runs go from 1 to {}.", wanted, latest));
        }
        SavedRun run{{},
                     readEncoding(parseJson(row.text(1))),
                     row.text(2),
                     readHistory(database, wanted),
                     readLastCheckpoint(database, wanted),
                     readSwitches(database, wanted)};
        applyJson(parseDesign(row.text(0), absolute(project).parent_path()), run.design);
        return run;
    });
}

} // namespace epochscope
