#pragma once

#include "network/setting.h"

namespace epochscope {

enum class Source : std::uint8_t { Xor, Circles, Blobs, Spirals, Moons, Curve, Surface, FashionMnist, File };
enum class Task : std::uint8_t { Automatic, Classify, Regress };

Choices choicesOf(Source);
Choices choicesOf(Task);

inline bool isGenerated(Source source) {
    return source < Source::FashionMnist;
}

struct DataSettings {
    Source source = Source::File;
    unsigned samples = 500;
    double noise = 0.1;
    Task task = Task::Automatic;
    unsigned imageSize = 0;
    double validation = 0.2;
    unsigned dataSeed = 1;

    static Settings<DataSettings> settings();

    bool operator==(const DataSettings&) const = default;
};

} // namespace epochscope
