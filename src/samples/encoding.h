#pragma once

#include "network/shape.h"
#include "samples/feature.h"
#include "samples/images.h"

namespace epochscope {

constexpr std::size_t maxClasses = 10'000;

/// How the user's values become a network's, and back. Fitted on the training part alone.
struct Encoding {
    std::vector<unsigned> imageShape; ///< Empty for a table. All pixels share the one input feature.
    bool named = true;                ///< Whether the training table had a header.
    unsigned tableColumns = 0;
    std::vector<Feature> inputs;
    std::vector<Feature> targets;
    std::vector<std::string> classes; ///< Empty for regression.
    unsigned window = 0;              ///< Earlier rows whose inputs, and numeric targets, are inputs too.
    std::vector<Feature> clock =
        {}; ///< The columns whose sum says which rows are earlier. None means those above.
    std::vector<Term> terms = {}; ///< If not empty, these are made from the inputs and take their place.

    bool replicates = false; ///< Whether the targets are the inputs themselves.

    /// Whether a sample is one or two plain numbers, and so a point on a line or a plane.
    [[nodiscard]] bool isPlanar() const;
    [[nodiscard]] bool classifies() const { return !classes.empty(); }
    [[nodiscard]] unsigned inputCount() const;
    /// An image if the arrays have a height and a width, and perhaps channels after them.
    [[nodiscard]] Shape inputShape() const;
    /// The column that one of a table's network inputs comes from, or the category that it stands for.
    [[nodiscard]] std::string inputName(unsigned input) const;

    bool operator==(const Encoding&) const = default;
};

enum class Targets : std::uint8_t { Wanted, Skipped };

struct Encoded {
    Samples samples;
    std::vector<std::string> remarks;    ///< On values unlike the training data's, and on rows left out.
    std::vector<std::string> files = {}; ///< For images that each have one.
};

/// Numbers that grow with the time of each row.
std::vector<double> timesOf(const Table& table, const Encoding& encoding);

/// Columns match by name where both tables have names, else by place. Where targets are wanted, a row
/// without them is left out. Throws an InputError on a misfit.
Encoded encode(const Table& table, const Encoding& encoding, Targets targets);
Encoded encode(Images images, const Encoding& encoding, Targets targets);

} // namespace epochscope
