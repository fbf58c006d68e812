#pragma once

#include "network/json.h"

#include <CLI/App.hpp>

namespace epochscope::cli {

CLI::Option* addSettingOption(CLI::App& command, const SettingInfo& setting,
                              const std::function<void(const Json&)>& store);

/// The options that change a design: one for each setting, and those for layers and targets.
class DesignOptions {
public:
    void addTo(CLI::App& command);
    /// Only those that say how the data is read.
    void addDataOptionsTo(CLI::App& command);

    /// `design` with whatever the options say written over it.
    [[nodiscard]] Json appliedTo(Json design) const;

private:
    void addSetting(CLI::App& command, const SettingInfo& setting, const char* section);

    Json m_patch = Json::object();
    std::optional<std::string> m_layers;
};

} // namespace epochscope::cli
