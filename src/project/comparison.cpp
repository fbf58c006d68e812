#include "project/comparison.h"

#include "network/layer_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace epochscope {
namespace {

using Texts = std::map<std::string, std::string>;

template <class Owner> void addTexts(Texts& texts, const Owner& owner) {
    for (const auto& setting : Owner::settings()) {
        texts[setting.key] = setting.text(setting.get(owner));
    }
}

Texts settingsOf(const RunSummary& run) {
    const Design& design = run.design;
    Texts texts{{"layers", layersText(design.hidden)},
                {"output", describe(design.output).name},
                {"file", pathText(design.data.file.filename())}};
    std::vector<std::string> activations;
    for (const Layer& layer : design.hidden) {
        if (layer.has("activation")) {
            activations.emplace_back(describe(layer.activation).name);
        }
    }
    const bool areAlike = std::ranges::adjacent_find(activations, std::not_equal_to{}) == activations.end();
    texts["activation"] = areAlike ? describe(firstActivation(design.hidden)).name
                                   : fmt::to_string(fmt::join(activations, ","));
    addTexts(texts, design.training);
    addTexts<DataSettings>(texts, design.data);
    const Json data = designJson(design).value("data", Json::object());
    for (const char* key : {"targets", "groups", "columns", "features"}) {
        texts[key] = data.contains(key) ? jsonText(data[key]) : "";
    }
    texts["points"] = design.data.points.empty()
                          ? ""
                          : fmt::format("{} ({:.4})", design.data.points.size(),
                                        std::to_string(std::hash<Json>{}(data["points"])));
    texts["weights"] = design.weights.empty()
                           ? ""
                           : fmt::format("typed ({:.4})", std::to_string(std::hash<Json>{}(design.weights)));
    texts["content"] = isStoredApart(design.data.source) ? fmt::format("{:04x}", run.facts.dataOutline) : "";
    texts.erase("seed");
    texts.erase("fold");

    std::vector<std::string> changes;
    if (const auto& parent = run.facts.parent) {
        changes.push_back(run.facts.hasGrown
                              ? fmt::format("grown from run {}", parent->run)
                              : fmt::format("forked from run {} at step {}", parent->run, parent->step));
    }
    if (run.facts.hasGrown && !run.facts.parent) {
        changes.push_back(fmt::format("imported as run {}", run.number));
    }
    for (const Edit& edit : run.history.edits) {
        if (edit.key != "device") {
            changes.push_back(fmt::format("{} {} after step {}", edit.key, edit.value, edit.step));
        }
    }
    texts["changes"] = fmt::to_string(fmt::join(changes, "; "));
    return texts;
}

bool haveSameSamples(const Contender& one, const Contender& other, std::string_view apartFrom = {}) {
    const auto unitOf = [](const Contender& contender) {
        const RunFacts& facts = contender.runs.front()->facts;
        return std::tuple(facts.classifies, facts.isRelative, contender.settings.at("targets"));
    };
    return unitOf(one) == unitOf(other) && std::ranges::all_of(one.settings, [&](const auto& setting) {
               return !changesSamples(setting.first) || setting.first == apartFrom ||
                      setting.second == other.settings.at(setting.first);
           });
}

void score(Contender& contender) {
    const bool hasFinished = contender.count(RunStatus::Finished) > 0;
    std::map<std::pair<unsigned, unsigned>, const RunSummary*> latest;
    for (const RunSummary* run : contender.runs) {
        if (scoreOf(*run) && (!hasFinished || run->facts.status == RunStatus::Finished)) {
            latest[{run->design.training.seed, run->design.data.fold}] = run;
        }
    }
    std::vector<double> scores;
    for (const RunSummary* run : latest | std::views::values) {
        contender.counted.push_back(run);
        scores.push_back(scoreOf(*run).value());
    }
    contender.score = scores.empty() ? std::nullopt : std::optional(bandOf(scores));
}

/// Less is better. The loss settles a tie.
std::pair<double, double> rankOf(std::span<const RunSummary* const> runs) {
    std::vector<double> scores;
    std::vector<double> losses;
    for (const RunSummary* run : runs) {
        scores.push_back(scoreOf(*run).value() * (run->facts.classifies ? -1 : 1));
        losses.push_back(run->validation().value().loss);
    }
    return runs.empty() ? std::pair(HUGE_VAL, HUGE_VAL)
                        : std::pair(bandOf(scores).median, bandOf(losses).median);
}

} // namespace

bool changesSamples(std::string_view key) {
    constexpr std::array keys{"source", "file",    "content", "sheet",      "samples",   "noise", "points",
                              "task",   "targets", "groups",  "validation", "data-seed", "split", "folds"};
    return std::ranges::find(keys, key) != keys.end();
}

Band bandOf(std::vector<double> figures) {
    std::ranges::sort(figures);
    const std::size_t last = figures.size() - 1;
    return {figures[figures.size() / 10], (figures[last / 2] + figures[(last + 1) / 2]) / 2,
            figures[last - figures.size() / 10]};
}

std::size_t Contender::count(RunStatus status) const {
    return std::ranges::count(runs, status, [](const RunSummary* run) { return run->facts.status; });
}

const RunSummary& Contender::best() const {
    auto ranked = counted;
    std::ranges::stable_sort(ranked, {}, [](const RunSummary* run) { return rankOf(std::span(&run, 1)); });
    // The best fold has only had the easiest samples.
    return ranked.empty() ? *runs.back()
                          : *ranked[runs.back()->design.data.folds > 0 ? ranked.size() / 2 : 0];
}

std::string Contender::troubles() const {
    std::vector<std::string> parts;
    for (const RunStatus status : {RunStatus::Diverged, RunStatus::Stopped, RunStatus::Unfinished}) {
        if (const std::size_t many = count(status); many > 0) {
            parts.push_back((many == runs.size() ? "" : std::to_string(many) + ' ') + describe(status).label);
        }
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

std::optional<double> scoreOf(const RunSummary& run) {
    const auto validation = run.validation();
    return validation ? std::optional(validation->measure * run.facts.measureScale) : std::nullopt;
}

std::string scoreText(double score, bool classifies) {
    return classifies ? fmt::format("{:.2f}%", score) : fmt::format("{:.4g}", score);
}

Comparison::Comparison(std::span<const RunSummary> runs) {
    std::map<Texts, std::size_t> places;
    Contender latest;
    for (const RunSummary& run : runs) {
        latest.settings = settingsOf(run);
        const auto [place, isNew] = places.try_emplace(latest.settings, m_contenders.size());
        (isNew ? m_contenders.emplace_back(latest) : m_contenders[place->second]).runs.push_back(&run);
    }
    latest.runs = {runs.empty() ? nullptr : &runs.back()};
    std::ranges::for_each(m_contenders, score);
    std::ranges::stable_sort(m_contenders, {}, [&](const Contender& contender) {
        // Settings that diverge on most seeds are no winners, however well the lucky ones do.
        const bool isFrail = 2 * contender.count(RunStatus::Diverged) > contender.runs.size();
        return std::tuple(!haveSameSamples(contender, latest), !contender.hasRunItsCourse(), isFrail,
                          rankOf(contender.counted));
    });
    for (const auto& setting : latest.settings) {
        if (std::ranges::any_of(m_contenders, [&](const Contender& other) {
                return other.settings.at(setting.first) != setting.second;
            })) {
            m_keys.push_back(setting.first);
        }
    }
    std::ranges::stable_partition(m_keys, [](const std::string& key) { return key != "changes"; });
}

std::string Comparison::labelOf(const Contender& contender) const {
    std::vector<std::string> parts;
    for (const std::string& key : m_keys) {
        if (const std::string& text = contender.settings.at(key); !text.empty()) {
            parts.push_back(key == "changes" ? text : fmt::format("{} {}", key, text));
        }
    }
    return parts.empty() ? std::string("all alike") : fmt::to_string(fmt::join(parts, ", "));
}

bool Comparison::isRivalOfBest(const Contender& contender, std::string_view apartFrom) const {
    return contender.score && haveSameSamples(contender, m_contenders.front(), apartFrom);
}

const RunSummary* Comparison::winner() const {
    if (m_contenders.empty() || !m_contenders.front().score) {
        return nullptr;
    }
    return &m_contenders.front().best();
}

std::string Comparison::verdict() const {
    if (winner() == nullptr) {
        return m_contenders.empty() ? "" : "No run has a validation score to compare.";
    }
    const Contender& best = m_contenders.front();
    const Band top = best.score.value();
    const bool classifies = winner()->facts.classifies;
    const char* repeats = best.settings.at("folds") == "0" ? "seeds" : "folds";
    const std::string figure = fmt::format(
        "{} {}{}", classifies ? "accuracy" : (winner()->facts.isRelative ? "mean error ÷ σ" : "mean error"),
        scoreText(top.median, classifies),
        best.counted.size() > 1
            ? fmt::format(", the median of {} runs, with a spread from {} to {}", best.counted.size(),
                          scoreText(top.low, classifies), scoreText(top.high, classifies))
            : "");
    std::size_t rivals = 0;
    std::vector<std::string> close;
    bool hasSpread = best.counted.size() > 1;
    for (const Contender& other : m_contenders | std::views::drop(1)) {
        if (isRivalOfBest(other) && other.hasRunItsCourse() == best.hasRunItsCourse()) {
            ++rivals;
            hasSpread = hasSpread && (rivals > 1 || other.counted.size() > 1);
            if (other.score->high >= top.low && other.score->low <= top.high) {
                close.push_back(labelOf(other));
            }
        }
    }
    if (m_contenders.size() == 1) {
        return fmt::format("Validation {}.", figure);
    }
    const bool hasStrangers = std::ranges::any_of(
        m_contenders, [&](const Contender& other) { return other.score && !isRivalOfBest(other); });
    std::string lead =
        fmt::format("Best in validation: {} ({}{}).{}", labelOf(best), figure,
                    winner()->facts.status == RunStatus::Finished ? "" : ", unfinished",
                    hasStrangers ? " Runs on other samples than the latest are not ranked against it." : "");
    if (rivals == 0) {
        return lead;
    }
    if (!hasSpread) {
        return lead + " A single run cannot tell a real difference from luck: repeat over seeds.";
    }
    if (close.empty()) {
        return fmt::format("{} Its lead is larger than the {}' spread.", lead, repeats);
    }
    return fmt::format("{} Its difference from {}{} is within the {}' spread.", lead, close.front(),
                       close.size() > 1 ? fmt::format(", and from {} more,", close.size() - 1) : "", repeats);
}

} // namespace epochscope
