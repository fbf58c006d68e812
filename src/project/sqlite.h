#pragma once

#include "readers/files.h"

#include <memory>
#include <optional>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

// The little of SQLite that projects need. A file that is no sound database throws an InputError,
// and any other failure a std::runtime_error.
namespace epochscope::sqlite {

class Statement {
public:
    Statement(sqlite3* database, const char* sql);

    /// Runs a statement that returns no rows, with `values` for its parameters.
    template <class... Values> void run(const Values&... values) { with(values...).next(); }

    template <class... Values> Statement& with(const Values&... values) {
        reset();
        [[maybe_unused]] int index = 0;
        (bind(++index, values), ...);
        return *this;
    }

    /// Moves to the next row, if there is one.
    bool next();

    [[nodiscard]] std::int64_t whole(int column) const;
    [[nodiscard]] std::optional<double> real(int column) const;
    [[nodiscard]] std::string text(int column) const;
    /// A blob of little-endian floats.
    [[nodiscard]] std::vector<float> floats(int column) const;

private:
    void reset();
    void bind(int index, std::int64_t value);
    void bind(int index, std::optional<double> value);
    void bind(int index, double value) { bind(index, std::optional(value)); }
    void bind(int index, const std::string& value);
    void bind(int index, const std::vector<float>& values);

    sqlite3* m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

/// Closing it rolls back a transaction that was not committed.
class Database {
public:
    Database(const Path& file, bool mayCreate);

    void execute(const std::string& sql);
    [[nodiscard]] Statement prepare(const char* sql) const { return {m_database.get(), sql}; }
    /// The first value of the first row.
    [[nodiscard]] std::int64_t wholeFrom(const char* sql) const;

private:
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database;
};

} // namespace epochscope::sqlite
