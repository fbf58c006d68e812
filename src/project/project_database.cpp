#include "project/project_database.h"

#include "project/project_file.h"

#include <fmt/core.h>

namespace epochscope {
namespace {

constexpr std::int64_t applicationId = 0x45705363; // "EpSc"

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

/// A project need not have these. A reader stands an empty one in for each that is missing.
void addOptionalTables(sqlite::Database& database, const char* where) {
    constexpr std::array tables{
        std::pair{"facts", "run INTEGER PRIMARY KEY, json TEXT NOT NULL"},
        std::pair{"pins", "run INTEGER NOT NULL, step INTEGER NOT NULL, PRIMARY KEY (run, step)"},
        std::pair{"switches", "run INTEGER NOT NULL, kind TEXT NOT NULL, place INTEGER NOT NULL, value REAL"},
        std::pair{"hopfield", "design TEXT NOT NULL"}};
    for (const auto& [name, columns] : tables) {
        if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").with(std::string(name)).next()) {
            database.execute(fmt::format("CREATE TABLE {}.{} ({})", where, name, columns));
        }
    }
}

/// A program that is killed in its first save leaves a database with nothing in it: a project without runs.
bool isBlank(const sqlite::Database& database) {
    return database.wholeFrom("SELECT count(*) FROM sqlite_master") == 0 &&
           database.wholeFrom("PRAGMA application_id") == 0;
}

} // namespace

using sqlite::Database;

void expectProject(const Database& database) {
    if (isBlank(database)) {
        return;
    }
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
    // Checkpoints that thin out give their room back.
    if (database.wholeFrom("PRAGMA page_count") == 0) {
        database.execute("PRAGMA auto_vacuum = FULL");
    }
    database.execute("BEGIN IMMEDIATE");
    if (isBlank(database)) {
        database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                     applicationId, projectFormatVersion, schema));
    }
    expectProject(database);
    addOptionalTables(database, "main");
    return database;
}

Database beginReading(const Path& project) {
    expectContent(project);
    Database database(project, false);
    database.execute("PRAGMA temp_store = MEMORY; BEGIN");
    expectProject(database);
    if (isBlank(database)) {
        database.execute(QString(schema).replace("CREATE", "CREATE TEMP").toStdString());
    }
    addOptionalTables(database, "temp");
    return database;
}

} // namespace epochscope
