#include "project/sqlite.h"

#include <QtEndian>
#include <sqlite3.h>

namespace epochscope::sqlite {
namespace {

void check(sqlite3* database, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
        return;
    }
    const std::string reason = sqlite3_errmsg(database);
    if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_ERROR) {
        throw InputError("This is not an EpochScope project, or it is damaged (" + reason +
                         "). It was left untouched: use another file, or a backup.");
    }
    throw std::runtime_error(std::string(sqlite3_db_filename(database, "main")) + ": " + reason +
                             ". Check that the disk has room and that the folder can be written.");
}

} // namespace

Statement::Statement(sqlite3* database, const char* sql)
    : m_database(database), m_statement(nullptr, sqlite3_finalize) {
    sqlite3_stmt* statement = nullptr;
    check(database, sqlite3_prepare_v2(database, sql, -1, &statement, nullptr));
    m_statement.reset(statement);
}

void Statement::reset() {
    sqlite3_reset(m_statement.get());
}

bool Statement::next() {
    const int status = sqlite3_step(m_statement.get());
    check(m_database, status);
    return status == SQLITE_ROW;
}

void Statement::bind(int index, std::int64_t value) {
    check(m_database, sqlite3_bind_int64(m_statement.get(), index, value));
}

void Statement::bind(int index, std::optional<double> value) {
    check(m_database, value ? sqlite3_bind_double(m_statement.get(), index, *value)
                            : sqlite3_bind_null(m_statement.get(), index));
}

void Statement::bind(int index, const std::string& value) {
    check(m_database, sqlite3_bind_text64(m_statement.get(), index, value.data(), value.size(),
                                          SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, const std::vector<float>& values) {
    std::vector<float> little(values.size());
    qToLittleEndian<float>(values.data(), std::ssize(values), little.data());
    check(m_database, sqlite3_bind_blob64(m_statement.get(), index, little.data(),
                                          little.size() * sizeof(float), SQLITE_TRANSIENT));
}

std::int64_t Statement::whole(int column) const {
    return sqlite3_column_int64(m_statement.get(), column);
}

std::optional<double> Statement::real(int column) const {
    const bool isNull = sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL;
    return isNull ? std::nullopt : std::optional(sqlite3_column_double(m_statement.get(), column));
}

std::string Statement::text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(m_statement.get(), column));
    return {bytes, bytes + sqlite3_column_bytes(m_statement.get(), column)};
}

std::vector<float> Statement::floats(int column) const {
    const void* bytes = sqlite3_column_blob(m_statement.get(), column);
    std::vector<float> values(sqlite3_column_bytes(m_statement.get(), column) / sizeof(float));
    if (!values.empty()) {
        qFromLittleEndian<float>(bytes, std::ssize(values), values.data());
    }
    return values;
}

Database::Database(const Path& file, bool mayCreate) : m_database(nullptr, sqlite3_close) {
    // Even a reader opens for writing where it may, to roll back what a crash left half done.
    sqlite3* database = nullptr;
    const int status = sqlite3_open_v2(pathText(absolute(file)).c_str(), &database,
                                       SQLITE_OPEN_READWRITE | (mayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
    m_database.reset(database);
    if (status != SQLITE_OK) {
        throw InputError(
            "The project cannot be opened or created. Check that its folder exists and can be written.");
    }
    constexpr int patienceMs = 30'000;
    sqlite3_busy_timeout(database, patienceMs);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
}

void Database::execute(const std::string& sql) {
    check(m_database.get(), sqlite3_exec(m_database.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::wholeFrom(const char* sql) const {
    Statement statement = prepare(sql);
    return statement.next() ? statement.whole(0) : 0;
}

} // namespace epochscope::sqlite
