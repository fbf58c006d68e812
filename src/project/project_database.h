#pragma once

#include "project/sqlite.h"

// Opens a project's file, in a transaction, and sees to its tables. Throws an InputError if it is no project.
namespace epochscope {

void expectProject(const sqlite::Database& database);
/// Creates the project if need be.
sqlite::Database beginWriting(const Path& project);
sqlite::Database beginReading(const Path& project);

} // namespace epochscope
