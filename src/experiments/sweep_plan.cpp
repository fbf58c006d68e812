#include "experiments/sweep_plan.h"

#include "network/text.h"
#include "project/comparison.h"
#include "samples/dice.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"
#include "workflow/session.h"

#include <QStringList>
#include <fmt/format.h>

#include <set>

namespace epochscope {
namespace {

const SettingInfo& variableSetting(const std::string& key) {
    const auto found = std::ranges::find(variableSettings(), key, &SettingInfo::key);
    if (found == variableSettings().end()) {
        std::vector<std::string> keys(variableSettings().size());
        std::ranges::transform(variableSettings(), keys.begin(), &SettingInfo::key);
        throw InputError(fmt::format("{} cannot be varied. These can: {}.", epochscope::quoted(key),
                                     fmt::join(keys, ", ")),
                         "vary");
    }
    return *found;
}

bool isOfData(const std::string& key) {
    return std::ranges::count(DataSettings::settings(), key, &SettingInfo::key) > 0;
}

Json valueJson(const std::string& text) {
    bool isNumber = false;
    const double number = QString::fromStdString(text).toDouble(&isNumber);
    return isNumber ? Json(number) : Json(text);
}

Json withValue(Json design, const std::string& key, const std::string& value) {
    if (key == "layers") {
        return patched(std::move(design), Json::object(), value);
    }
    return patched(std::move(design), key == "activation" ? Json{{key, value}}
                                                          : Json{{isOfData(key) ? "data" : "training",
                                                                  {{key, valueJson(value)}}}});
}

/// A range over a factor of ten or more is drawn evenly in its logarithm.
std::string drawnValue(const Variation& variation, Dice& dice) {
    if (!variation.range) {
        return variation
            .values[static_cast<std::size_t>(dice.between(0, static_cast<double>(variation.values.size())))];
    }
    const auto [low, high] = *variation.range;
    const double value = low > 0 && high >= 10 * low ? std::exp(dice.between(std::log(low), std::log(high)))
                                                     : dice.between(low, high);
    return variableSetting(variation.key).type == SettingInfo::Type::Whole ? fmt::format("{:.0f}", value)
                                                                           : fmt::format("{:.3g}", value);
}

std::size_t gridSizeOf(const SweepPlan& plan) {
    std::size_t size = 1;
    for (const Variation& variation : plan.variations) {
        size = std::min<std::size_t>(size * variation.values.size(), UINT32_MAX);
    }
    return size;
}

/// A value of each variation, for each choice.
std::vector<std::vector<std::string>> choicesFor(const SweepPlan& plan, unsigned seed) {
    const std::size_t grid = gridSizeOf(plan);
    const bool draws = plan.draws > 0 && (grid == 0 || plan.draws < grid);
    const std::size_t wanted = draws ? plan.draws : grid;
    std::vector<std::vector<std::string>> choices;
    std::set<std::vector<std::string>> seen;
    // A narrow range may have fewer different values than are wanted.
    for (unsigned turn = 0; choices.size() < wanted && turn < 20 * wanted; ++turn) {
        Dice dice(seed, turn);
        std::vector<std::string> choice;
        for (std::size_t rest = turn; const Variation& variation : plan.variations) {
            choice.push_back(draws ? drawnValue(variation, dice)
                                   : variation.values[rest % variation.values.size()]);
            rest /= std::max<std::size_t>(variation.values.size(), 1);
        }
        if (seen.insert(choice).second) {
            choices.push_back(choice);
        }
    }
    return choices;
}

} // namespace

const std::vector<SettingInfo>& variableSettings() {
    static const std::vector<SettingInfo> all = [] {
        std::vector<SettingInfo> settings{
            {"layers", "Layers",
             "The hidden layers, with / between the choices, such as 32 / 64,64 / 128,64.", 0, 0, false,
             SettingInfo::Type::Choice},
            {"activation", "Activation", "That of the hidden layers.", 0, 0, false, SettingInfo::Type::Choice,
             choicesOf(Activation{})}};
        settings.insert(settings.end(), TrainingSettings::settings().begin(),
                        TrainingSettings::settings().end());
        constexpr std::array<std::string_view, 10> ofData{"bins",      "window",  "image-size", "colour",
                                                          "scaling",   "samples", "noise",      "validation",
                                                          "data-seed", "split"};
        std::ranges::copy_if(
            DataSettings::settings(), std::back_inserter(settings),
            [&](const SettingInfo& setting) { return std::ranges::count(ofData, setting.key) > 0; });
        return settings;
    }();
    return all;
}

Variation parseVariation(const std::string& key, std::string_view values) {
    const SettingInfo& setting = variableSetting(key);
    const QString text = QString::fromStdString(std::string(values));
    Variation variation{key, {}};
    if (const QStringList ends = text.split("..");
        ends.size() == 2 && setting.type != SettingInfo::Type::Choice) {
        const double one = readSetting(valueJson(ends[0].toStdString()), setting);
        const double other = readSetting(valueJson(ends[1].toStdString()), setting);
        variation.range = {std::min(one, other), std::max(one, other)};
        return variation;
    }
    for (const QString& part : text.split(key == "layers" ? '/' : ',')) {
        if (const std::string value = part.trimmed().toStdString();
            !value.empty() && std::ranges::count(variation.values, value) == 0) {
            Design checked;
            applyJson(withValue(Json::object(), key, value), checked);
            variation.values.push_back(value);
        }
    }
    if (variation.values.empty()) {
        throw InputError(fmt::format("No values are given for {}. List them, as in rate=0.001,0.01.", key),
                         "vary");
    }
    return variation;
}

Settings<SweepPlan> SweepPlan::settings() {
    using P = SweepPlan;
    static const std::array all{
        settingFor<P, &P::seeds>(
            {"seeds", "Seeds",
             "Repeats each choice from this many seeds, to tell a real difference from luck.", 1, mostRuns}),
        settingFor<P, &P::folds>(
            {"folds", "Folds",
             "Cuts the samples into this many parts, and validates on each in turn. 0 keeps the one split.",
             0, 100}),
        settingFor<P, &P::draws>({"random", "At random",
                                  "Tries this many choices drawn at random. 0 tries every combination.", 0,
                                  mostRuns}),
    };
    return all;
}

std::size_t SweepPlan::runCount() const {
    validateSettings(*this);
    for (const Variation& variation : variations) {
        if (std::ranges::count(variations, variation.key, &Variation::key) > 1 ||
            (variation.key == "seed" && seeds > 1)) {
            throw InputError(fmt::format("{} is varied twice. List all its values once.", variation.key),
                             "vary");
        }
        if (stopsEarly && changesSamples(variation.key)) {
            throw InputError(fmt::format("Runs that differ in {} are scored on other samples, so none can be "
                                         "called poor. Do not stop early.",
                                         variation.key),
                             "vary");
        }
        if (variation.range && draws == 0) {
            throw InputError(fmt::format("A range of {} needs a number of choices to draw at random. Give "
                                         "that, or list the values.",
                                         variation.key),
                             "random");
        }
    }
    const std::size_t grid = gridSizeOf(*this);
    const std::size_t count =
        (draws > 0 && (grid == 0 || draws < grid) ? draws : grid) * seeds * std::max(folds, 1U);
    if (count > mostRuns) {
        throw InputError(
            fmt::format(
                "That would be {} runs, and a sweep can have {}. Try fewer values, or draw some at random.",
                count, mostRuns),
            "vary");
    }
    return count;
}

std::shared_ptr<const Dataset> DataShelf::get(const DataSource& source) {
    if (!m_dataset || source != m_source) {
        m_dataset.reset();
        m_source = source;
        m_dataset = std::make_shared<const Dataset>(loadDataset(m_source, [](double) {}));
    }
    return m_dataset;
}

std::int64_t addSweep(const Path& project, const Json& base, const Opened& opened, const SweepPlan& plan,
                      DataShelf& shelf) {
    if (!opened.dataset || (opened.dataset->split.validation.empty() && plan.folds == 0)) {
        throw InputError("A sweep compares networks on validation samples, and there are none. Hold some "
                         "out, or use folds.",
                         "validation");
    }
    if (opened.dataset->encoding.targets.size() > 1 &&
        std::ranges::count(plan.variations, "scaling", &Variation::key) > 0) {
        throw InputError(
            "With several targets, the scaling also changes the unit of the error. Vary it with one target.",
            "vary");
    }
    for (const Variation& variation : plan.variations) {
        if ((variation.key == "samples" || variation.key == "noise") &&
            !isGenerated(opened.design.data.source)) {
            throw InputError(fmt::format("Only generated data has a choice of {}.", variation.key), "vary");
        }
    }
    expectCanAddRun(project);
    std::vector<SavedRun> runs;
    runs.reserve(plan.runCount());
    std::pair<DataSource, std::uint32_t> checksum;
    for (unsigned fold = 1; fold <= std::max(plan.folds, 1U); ++fold) {
        for (const auto& choice : choicesFor(plan, opened.design.training.seed)) {
            Json json = base;
            Design stated = opened.design;
            stated.data.folds = plan.folds > 0 ? plan.folds : stated.data.folds;
            stated.data.fold = plan.folds > 0 ? fold : stated.data.fold;
            for (std::size_t i = 0; i < choice.size(); ++i) {
                json = withValue(std::move(json), plan.variations[i].key, choice[i]);
                applyJson(withValue(Json::object(), plan.variations[i].key, choice[i]), stated);
            }
            const auto dataset = shelf.get(stated.data);
            checksum = checksum.second != 0 && checksum.first == stated.data
                           ? checksum
                           : std::pair(stated.data, checksumOf(*dataset));
            Design design = designFor(stated.data, *dataset, json);
            design.weights.clear();
            design.lesson.reset();
            validate(networkOf(design, dataset->encoding));
            const RunFacts facts{.status = RunStatus::Unfinished,
                                 .sweep = newSweep,
                                 .stopsEarly = plan.stopsEarly,
                                 .dataChecksum = checksum.second};
            for (unsigned repeat = 0; repeat < plan.seeds; ++repeat, ++design.training.seed) {
                runs.push_back(
                    {design, dataset->encoding, {}, {}, factsFor(*dataset, design.training, facts)});
            }
        }
    }
    return keepRuns(project, runs).front();
}

} // namespace epochscope
