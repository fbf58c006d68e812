#include "project/saved_run.h"

#include <algorithm>
#include <ranges>

namespace epochscope {

Choices choicesOf(RunStatus) {
    static constexpr std::array<Choice, 4> choices{{
        {"unfinished", "unfinished", "It can go on from where it stands."},
        {"finished", "finished", "It has trained for all its epochs."},
        {"diverged", "diverged", "Its loss stopped being a number."},
        {"stopped", "stopped early", "Its sweep stopped it, because others did better."},
    }};
    return choices;
}

std::optional<Reading> RunSummary::validation() const {
    if (facts.status == RunStatus::Diverged) {
        return std::nullopt;
    }
    if (bookmark.wentBack && bookmark.best) {
        return bookmark.best->validation;
    }
    for (const HistoryPoint& point : history.points | std::views::reverse) {
        if (point.validation) {
            return point.validation;
        }
    }
    return std::nullopt;
}

std::size_t checkpointsToKeep(std::uint64_t weights) {
    const auto within = [&](std::size_t megabytes) {
        return (megabytes << 20U) / (3 * sizeof(float) * std::max<std::uint64_t>(weights, 1));
    };
    return std::min<std::size_t>(std::clamp<std::size_t>(within(4), 16, 64), within(32));
}

Json factsJson(const RunFacts& facts, const Bookmark& bookmark) {
    const Score& since = bookmark.sinceLastPoint;
    Json json{{"status", describe(facts.status).name},
              {"failure", facts.failure},
              {"step", facts.step},
              {"steps-in-epoch", facts.stepsInEpoch},
              {"classifies", facts.classifies},
              {"measure-scale", facts.measureScale},
              {"sweep", facts.sweep},
              {"stops-early", facts.stopsEarly},
              {"data-checksum", facts.dataChecksum},
              {"revision", facts.revision},
              {"has-grown", facts.hasGrown},
              {"is-relative", facts.isRelative},
              {"data-outline", facts.dataOutline},
              {"seconds", bookmark.seconds},
              {"since-last-point", {since.lossSum, since.measureSum, since.rows}},
              {"went-back", bookmark.wentBack}};
    if (facts.parent) {
        json["parent"] = {facts.parent->run, facts.parent->step};
    }
    if (const auto& best = bookmark.best) {
        json["best"] = {best->step, best->validation.loss, best->validation.measure};
    }
    return json;
}

std::pair<RunFacts, Bookmark> readFacts(const Json& json) {
    try {
        RunFacts facts{parseChoice<RunStatus>(json.at("status").get<std::string>(), "status"),
                       json.at("failure"),
                       json.at("step"),
                       std::max<std::uint64_t>(json.at("steps-in-epoch").get<std::uint64_t>(), 1),
                       json.at("classifies"),
                       json.at("measure-scale"),
                       {},
                       json.at("sweep"),
                       json.at("stops-early"),
                       json.at("data-checksum"),
                       json.at("revision"),
                       json.at("is-relative"),
                       json.at("data-outline"),
                       json.at("has-grown")};
        const Json& since = json.at("since-last-point");
        Bookmark bookmark{
            json.at("seconds"), {since.at(0), since.at(1), since.at(2)}, {}, json.at("went-back")};
        if (const Json parent = json.value("parent", Json()); !parent.is_null()) {
            facts.parent = Moment{parent.at(0), parent.at(1)};
        }
        if (const Json best = json.value("best", Json()); !best.is_null()) {
            bookmark.best = Best{best.at(0), {best.at(1), best.at(2)}};
        }
        return {facts, bookmark};
    } catch (const Json::exception& error) {
        throw InputError(std::string("The project's record of a run is damaged (") + error.what() +
                         "). Use a backup.");
    }
}

} // namespace epochscope
