#pragma once

#include "project/saved_run.h"
#include "project/sqlite.h"

namespace epochscope {

/// The rows that one run has in the tables of a project.
class RunTables {
public:
    RunTables(const sqlite::Database& database, std::int64_t run) : m_database(database), m_run(run) {}

    /// Leaves the points that are there, but for the last.
    void write(const History& history) const;
    void write(const Switches& switches) const;
    void write(const ModelState& checkpoint) const;
    void write(const RunFacts& facts, const Bookmark& bookmark) const;
    /// Keeps a checkpoint from being thinned out.
    void pin(std::uint64_t step) const;
    void thinCheckpoints(std::size_t most, const Bookmark& bookmark) const;

    [[nodiscard]] History history() const;
    [[nodiscard]] Switches switches() const;
    [[nodiscard]] std::vector<std::uint64_t> checkpointSteps() const;
    [[nodiscard]] ModelState checkpoint(std::uint64_t step) const;
    [[nodiscard]] std::pair<RunFacts, Bookmark> facts() const;

private:
    const sqlite::Database& m_database;
    std::int64_t m_run;
};

} // namespace epochscope
