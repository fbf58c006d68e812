#pragma once

#include "network/shape.h"
#include "samples/images.h"
#include "samples/table.h"

namespace epochscope {

constexpr std::size_t maxClasses = 10'000;

/// A column, and how its values are standardised.
struct Feature {
    std::string name;
    unsigned position = 0; ///< Among the columns of the training table, from 0.
    double mean = 0;
    double deviation = 1;

    [[nodiscard]] float encode(double value) const { return static_cast<float>((value - mean) / deviation); }
    [[nodiscard]] double decode(float value) const { return value * deviation + mean; }

    bool operator==(const Feature&) const = default;
};

/// How the user's values become a network's, and back. Fitted on the training part alone.
struct Encoding {
    std::vector<unsigned> imageShape; ///< Empty for a table. All pixels share the one input feature.
    bool named = true;                ///< Whether the training table had a header.
    unsigned tableColumns = 0;
    std::vector<Feature> inputs;
    std::vector<Feature> targets;
    std::vector<std::string> classes; ///< Empty for regression.

    [[nodiscard]] bool classifies() const { return !classes.empty(); }
    [[nodiscard]] unsigned inputCount() const;
    /// An image if the arrays have a height and a width, and perhaps channels after them.
    [[nodiscard]] Shape inputShape() const;

    bool operator==(const Encoding&) const = default;
};

enum class Targets : std::uint8_t { Wanted, Skipped };

/// Columns match by name where both tables have names, else by place. Throws an InputError on a misfit.
Samples encode(const Table& table, const Encoding& encoding, Targets targets);
Samples encode(Images images, const Encoding& encoding, Targets targets);

} // namespace epochscope
