#pragma once

#include "network/nodes.h"
#include "project/saved_run.h"

#include <limits>

namespace epochscope {

/// How one input of the network follows from the raw value `v` of one column. A date is days since 1970, a
/// category is its place in the column's list, and NaN is missing.
struct InputRule {
    enum class Kind : std::uint8_t {
        Line,  ///< (v - offset) × scale, kept from low to high
        Wave,  ///< sin(2π × (v mod scale) / scale + offset)
        Match, ///< 1 if v is the offset, else 0
    };
    static constexpr double unbounded = std::numeric_limits<float>::max();

    Kind kind = Kind::Line;
    unsigned column = 0;
    double offset = 0;
    double scale = 0;
    double low = -unbounded;
    double high = unbounded;
    double ifMissing = 0;
};

/// An input that is made from those of the rules: `first`, times `second` if there is one, or the sine of π
/// times it.
struct TermRule {
    unsigned first = 0;
    std::optional<unsigned> second = {};
    bool isSine = false;
};

/// Weights as PyTorch names them and lays them out, with an image's channels before its pixels.
struct NamedArray {
    std::string name;
    std::vector<std::int64_t> shape;
    std::vector<std::uint64_t> places; ///< Of each value, among the network's weights.
};

/// The arrays of each node, which for a norm are its weight, bias, running mean and running variance.
std::vector<std::vector<NamedArray>> namedArraysOf(const std::vector<Node>& nodes);

/// A saved run in the terms that every export shares.
struct PortableModel {
    /// Throws an InputError if the run has something that `format` cannot hold.
    PortableModel(const SavedRun& saved, std::string_view format);

    [[nodiscard]] std::vector<float> valuesOf(const NamedArray& array) const;
    /// "dense1", or nothing for a node without weights.
    [[nodiscard]] std::string nameOf(std::size_t node) const;
    /// The zeros that a node's windows need below and to the right of its image.
    [[nodiscard]] static std::array<unsigned, 2> farPaddingOf(const Node& node);
    /// The shape of one raw sample: channels, height and width, or a count of values or columns.
    [[nodiscard]] std::vector<std::int64_t> rawShape() const;
    [[nodiscard]] std::vector<std::string> outputNames() const;
    /// Columns, outputs, rules and settings, for programs to read.
    [[nodiscard]] Json description() const;

    const SavedRun& run;
    const Encoding& encoding;
    Network network;
    std::vector<Node> nodes;
    std::vector<std::vector<NamedArray>> arrays;
    std::vector<InputRule> rules; ///< None for images, whose values all share the one input's scale.
    std::vector<TermRule> terms;
};

/// Where a value of an image, counted pixel by pixel, lies when channels come first.
inline unsigned channelsFirst(Shape shape, unsigned place) {
    return place % shape.channels * shape.pixels() + place / shape.channels;
}

/// The number that stands for a missing value in this column, besides NaN.
inline std::optional<double> missingCodeOf(const Feature& feature) {
    return feature.type == ColumnType::Number ? feature.missingCode : std::nullopt;
}

constexpr const char* howToGiveDates =
    "A date is days since 1970-01-01, with the time of day as a fraction, which a float holds to about three "
    "minutes. A time without a date is the fraction alone.";

constexpr const char* howImagesComeBack =
    "A restored image comes pixel by pixel, each with all its channels.";

constexpr const char* howToResize =
    "Turn the image upright and lay it on white. Scale it smoothly, in its own proportions, to just fit the "
    "input's height and width. Do not crop: centre it, and repeat its edge pixels to fill the rest. Give "
    "red, green and blue, or for one "
    "channel (11 red + 16 green + 5 blue) / 32, from 0 to 255.";

} // namespace epochscope
