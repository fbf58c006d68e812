#pragma once

#include "network/setting.h"

#include <map>
#include <optional>
#include <vector>

namespace epochscope {

enum class Source : std::uint8_t {
    Xor,
    Circles,
    Blobs,
    Spirals,
    Moons,
    Curve,
    Surface,
    Shapes,
    Aircraft,
    Airframes,
    Points,
    Sketch,
    Table,
    FashionMnist,
    File
};
enum class Scaling : std::uint8_t { Standard, Raw };
/// An input made from the one or two numbers of a sample, which are called x and y.
enum class Term : std::uint8_t { X, Y, XSquared, YSquared, Product, SineOfX, SineOfY };
enum class Task : std::uint8_t { Automatic, Classify, Regress, Replicate };
enum class SplitRule : std::uint8_t { Automatic, Random, Time };
enum class Colour : std::uint8_t { Automatic, Grey };
enum class ColumnType : std::uint8_t { Number, Category, Date, Text };
constexpr bool isWordy(ColumnType type) {
    return type == ColumnType::Category || type == ColumnType::Text;
}
enum class Role : std::uint8_t { Input, Ignored, Target };

Choices choicesOf(SplitRule);
Choices choicesOf(Colour);
Choices choicesOf(ColumnType);
Choices choicesOf(Role);
Choices choicesOf(Source);
Choices choicesOf(Task);
Choices choicesOf(Scaling);
Choices choicesOf(Term);

inline bool isGenerated(Source source) {
    return source <= Source::Airframes;
}
inline bool isDrawn(Source source) {
    return source == Source::Points || source == Source::Sketch;
}
inline bool isStoredApart(Source source) {
    return source >= Source::FashionMnist;
}

/// A point of a class, or of a sketched curve.
struct DrawnPoint {
    static constexpr std::size_t most = 5000;
    static constexpr unsigned mostClasses = 8;

    double x = 0;
    double y = 0;
    unsigned label = 0;

    bool operator==(const DrawnPoint&) const = default;
};

/// What the user has said about a column. The rest is guessed.
struct ColumnChoice {
    std::optional<Role> role = {}; ///< Never Target: `DataSettings::targets` names those, in order.
    std::optional<ColumnType> type = {};
    bool keepsSentinel = false;

    bool operator==(const ColumnChoice&) const = default;
};

struct DataSettings {
    Source source = Source::File;
    unsigned samples = 500;
    double noise = 0.1;
    Task task = Task::Automatic;
    unsigned imageSize = 0;
    double validation = 0.2;
    unsigned dataSeed = 1;
    SplitRule split = SplitRule::Automatic;
    unsigned window = 0;
    unsigned bins = 0;
    unsigned sheet = 1;
    Colour colour = Colour::Automatic;
    Scaling scaling = Scaling::Standard;
    unsigned folds = 0;
    unsigned fold = 1;
    std::vector<Term> features = {}; ///< If not empty, the network sees these instead of the plain inputs.
    std::vector<DrawnPoint> points = {};
    std::string table = {}; ///< The text of Source::Table.
    // Columns go by name, or by number from 1.
    std::vector<std::string> targets = {};
    std::vector<std::string> groups = {}; ///< Rows that agree in all of these stay on one side of the split.
    std::map<std::string, ColumnChoice> columns = {};

    static Settings<DataSettings> settings();

    bool operator==(const DataSettings&) const = default;
};

} // namespace epochscope
