#pragma once

#include "network/hopfield.h"
#include "network/json.h"
#include "network/training_settings.h"
#include "network/typed_weights.h"
#include "project/lesson.h"
#include "readers/files.h"
#include "samples/data_settings.h"

namespace epochscope {

constexpr int designFormatVersion = 1;

struct DataSource : DataSettings {
    Path file; ///< Only for Source::File.
    Path test; ///< Empty if there is none, or if `file` is a folder that holds its own.

    bool operator==(const DataSource&) const = default;
};

/// All that decides a run, apart from the device.
struct Design {
    std::string title;
    std::string about;
    DataSource data;
    std::vector<Layer> hidden;
    Activation output = Activation::Linear;
    TrainingSettings training;
    double pace = 0;                  ///< Steps a second in the studio; 0 is unlimited.
    TypedWeights weights;             ///< The first weights. If empty, they are drawn at random.
    std::optional<Hopfield> hopfield; ///< If set, it is the model, and data, layers and training are unused.
    std::optional<Lesson> lesson;

    bool operator==(const Design&) const = default;
};

/// A design's JSON as written, with whatever it leaves out still open. Its paths are made absolute.
Json readDesignFile(const Path& file);
/// The same for JSON whose paths are relative to `folder`.
Json parseDesign(std::string_view text, const Path& folder);

/// Overwrites what `json` names. Throws an InputError that names the key at fault.
void applyJson(const Json& json, Design& design);

/// The whole design. Paths are relative to `folder`, or absolute if it is empty.
Json designJson(const Design& design, const Path& folder = {});
/// A design's JSON with `patch` written over it, and with `layers` as people type them.
Json patched(Json design, const Json& patch, const std::optional<std::string>& layers = {});
void saveDesign(const Design& design, const Path& file);

} // namespace epochscope
