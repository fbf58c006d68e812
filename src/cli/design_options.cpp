#include "cli/design_options.h"

#include "project/design.h"

namespace epochscope::cli {

CLI::Option* addSettingOption(CLI::App& command, const SettingInfo& setting,
                              const std::function<void(const Json&)>& store) {
    const std::string name = std::string("--") + setting.key;
    return setting.type == SettingInfo::Type::Choice
               ? command
                     .add_option_function<std::string>(
                         name, store, setting.help + (" One of " + listNames(setting.choices) + "."))
                     ->type_name("NAME")
               : command.add_option_function<double>(name, store, setting.help)->type_name("N");
}

void DesignOptions::addSetting(CLI::App& command, const SettingInfo& setting, const char* section) {
    addSettingOption(command, setting, [this, section, &setting](const Json& value) {
        m_patch[section][setting.key] = value;
    })->group(section == std::string("data") ? "Data" : "Training");
}

void DesignOptions::addTo(CLI::App& command) {
    command
        .add_option("--layers", m_layers,
                    "The hidden layers, such as 256,128 or conv32x3,norm,pool,dropout0.25,128, or none.")
        ->group("Network");
    command
        .add_option_function<std::string>(
            "--activation", [this](const std::string& name) { m_patch["activation"] = name; },
            "For the hidden layers. One of " + listNames(choicesOf(Activation{})) + ".")
        ->group("Network");
    command
        .add_option_function<std::string>(
            "--output-activation", [this](const std::string& name) { m_patch["output"] = name; },
            "For the output layer, with the loss mse or huber.")
        ->group("Network");
    addDataOptionsTo(command);
    command
        .add_option_function<std::string>(
            "--test", [this](const std::string& file) { m_patch["data"]["test"] = file; },
            "Data to score once, after training.")
        ->group("Data");
    for (const auto& setting : TrainingSettings::settings()) {
        addSetting(command, setting, "training");
    }
}

void DesignOptions::addDataOptionsTo(CLI::App& command) {
    using Columns = std::vector<std::string>;
    const auto addColumns = [&](const char* name, const std::function<void(const Columns&)>& store,
                                const std::string& help) {
        command.add_option_function<Columns>(name, store, help + " Repeat it for several.")
            ->allow_extra_args(false)
            ->type_name("COLUMN")
            ->group("Data");
    };
    const auto choose = [this](const char* key, const char* value) {
        return [=, this](const Columns& columns) {
            for (const std::string& column : columns) {
                m_patch["data"]["columns"][column][key] = value;
            }
        };
    };
    addColumns(
        "--target", [this](const Columns& columns) { m_patch["data"]["targets"] = columns; },
        "A column to predict, by name or number from 1.");
    addColumns(
        "--group", [this](const Columns& columns) { m_patch["data"]["groups"] = columns; },
        "Keeps rows with the same value on one side of the split.");
    command
        .add_option_function<Columns>(
            "--features", [this](const Columns& names) { m_patch["data"]["features"] = names; },
            "For one or two numeric inputs, what the network sees of them: some of " +
                listNames(choicesOf(Term{})) + ", with commas.")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("NAMES")
        ->group("Data");
    addColumns("--ignore", choose("role", "ignored"), "Leaves a column out.");
    addColumns("--input", choose("role", "input"), "Uses a column that would be left out.");
    addColumns("--number", choose("type", "number"), "Reads a column as numbers, and its words as missing.");
    addColumns("--category", choose("type", "category"), "Reads a column as categories.");
    addColumns("--keep-sentinel", choose("sentinel", "value"),
               "Takes a value such as -999 as real, not as missing.");
    for (const auto& setting : DataSettings::settings()) {
        // A sweep has folds of its own.
        if (setting.key != std::string("source") &&
            command.get_option_no_throw(std::string("--") + setting.key) == nullptr) {
            addSetting(command, setting, "data");
        }
    }
}

Json DesignOptions::appliedTo(Json design) const {
    return patched(std::move(design), m_patch, m_layers);
}

} // namespace epochscope::cli
