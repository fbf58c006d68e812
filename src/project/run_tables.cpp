#include "project/run_tables.h"

#include "training/thinning.h"

namespace epochscope {
namespace {

using sqlite::Statement;

/// Arrays are stored in pieces, since a blob can hold only a gigabyte.
constexpr std::size_t floatsInPiece = 1U << 22U;

constexpr std::array stateArrays{std::pair{"weights", &ModelState::weights},
                                 std::pair{"first-moment", &ModelState::firstMoment},
                                 std::pair{"second-moment", &ModelState::secondMoment}};

std::int64_t stored(std::uint64_t count) {
    return static_cast<std::int64_t>(count);
}

} // namespace

void RunTables::write(const History& history) const {
    Statement last = m_database.prepare("SELECT max(step) FROM points WHERE run = ?");
    last.with(m_run).next();
    const std::int64_t from = last.whole(0);
    Statement addPoint = m_database.prepare("INSERT OR REPLACE INTO points VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (const HistoryPoint& point : history.points) {
        if (const auto& validation = point.validation; stored(point.step) >= from) {
            addPoint.run(m_run, stored(point.step), point.seconds, point.training.loss,
                         point.training.measure, validation ? std::optional(validation->loss) : std::nullopt,
                         validation ? std::optional(validation->measure) : std::nullopt);
        }
    }
    m_database.prepare("DELETE FROM edits WHERE run = ?").run(m_run);
    Statement addEdit = m_database.prepare("INSERT INTO edits VALUES (?, ?, ?, ?, ?)");
    for (const Edit& edit : history.edits) {
        addEdit.run(m_run, stored(edit.step), edit.seconds, edit.key, edit.value);
    }
}

History RunTables::history() const {
    History history;
    Statement row =
        m_database.prepare("SELECT step, seconds, training_loss, training_measure, validation_loss, "
                           "validation_measure FROM points WHERE run = ? ORDER BY step");
    const auto reading = [&](int column) {
        return Reading{row.real(column).value_or(0), row.real(column + 1).value_or(0)};
    };
    for (row.with(m_run); row.next();) {
        history.points.push_back({static_cast<std::uint64_t>(row.whole(0)), row.real(1).value_or(0),
                                  reading(2), row.real(4) ? std::optional(reading(4)) : std::nullopt});
    }
    row = m_database.prepare("SELECT step, seconds, key, value FROM edits WHERE run = ? ORDER BY rowid");
    for (row.with(m_run); row.next();) {
        history.edits.push_back(
            {static_cast<std::uint64_t>(row.whole(0)), row.real(1).value_or(0), row.text(2), row.text(3)});
    }
    return history;
}

void RunTables::write(const ModelState& checkpoint) const {
    Statement addPiece = m_database.prepare("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)");
    for (const auto& [name, member] : stateArrays) {
        const std::span values(checkpoint.*member);
        for (std::size_t first = 0; first < values.size(); first += floatsInPiece) {
            const auto piece = values.subspan(first, std::min(values.size() - first, floatsInPiece));
            addPiece.run(m_run, stored(checkpoint.step), std::string(name), stored(first / floatsInPiece),
                         std::vector(piece.begin(), piece.end()));
        }
    }
}

std::vector<std::uint64_t> RunTables::checkpointSteps() const {
    std::vector<std::uint64_t> steps;
    Statement row = m_database.prepare("SELECT DISTINCT step FROM checkpoints WHERE run = ? ORDER BY step");
    for (row.with(m_run); row.next();) {
        steps.push_back(row.whole(0));
    }
    return steps;
}

ModelState RunTables::checkpoint(std::uint64_t step) const {
    ModelState state{step, {}};
    Statement row = m_database.prepare(
        "SELECT floats FROM checkpoints WHERE run = ? AND step = ? AND array = ? ORDER BY piece");
    for (const auto& [name, member] : stateArrays) {
        for (row.with(m_run, stored(step), std::string(name)); row.next();) {
            const auto piece = row.floats(0);
            (state.*member).insert((state.*member).end(), piece.begin(), piece.end());
        }
    }
    return state;
}

void RunTables::pin(std::uint64_t step) const {
    m_database.prepare("INSERT OR IGNORE INTO pins VALUES (?, ?)").run(m_run, stored(step));
}

void RunTables::thinCheckpoints(std::size_t most, const Bookmark& bookmark) const {
    Statement pin = m_database.prepare("SELECT 1 FROM pins WHERE run = ? AND step = ?");
    const auto mayGo = [&](std::uint64_t step) {
        return !(bookmark.best && bookmark.best->step == step) && !pin.with(m_run, stored(step)).next();
    };
    for (auto steps = checkpointSteps(); steps.size() > most;) {
        const auto place = leastMissed(steps, mayGo);
        if (!place) {
            return;
        }
        m_database.prepare("DELETE FROM checkpoints WHERE run = ? AND step = ?")
            .run(m_run, stored(steps[*place]));
        steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(*place));
    }
}

void RunTables::write(const RunFacts& facts, const Bookmark& bookmark) const {
    m_database.prepare("INSERT OR REPLACE INTO facts VALUES (?, ?)")
        .run(m_run, jsonText(factsJson(facts, bookmark)));
}

std::pair<RunFacts, Bookmark> RunTables::facts() const {
    if (Statement row = m_database.prepare("SELECT json FROM facts WHERE run = ?"); row.with(m_run).next()) {
        return readFacts(parseJson(row.text(0)));
    }
    const auto steps = checkpointSteps();
    return {{.step = steps.empty() ? 0 : steps.back()}, {}};
}

/// A row for each neuron that is off, each weight that it had, and each frozen layer.
void RunTables::write(const Switches& switches) const {
    m_database.prepare("DELETE FROM switches WHERE run = ?").run(m_run);
    Statement insert = m_database.prepare("INSERT INTO switches VALUES (?, ?, ?, ?)");
    const auto add = [&](const std::string& kind, std::uint64_t place, double value) {
        insert.run(m_run, kind, static_cast<std::int64_t>(place), value);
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

Switches RunTables::switches() const {
    Switches switches;
    Statement row = m_database.prepare("SELECT kind, place, value FROM switches WHERE run = ?");
    for (row.with(m_run); row.next();) {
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

} // namespace epochscope
