#pragma once

namespace epochscope {

class Model;

/// A model's place in a flock: models of one plan in one buffer, which take their steps in the same launches.
struct Seat {
    unsigned number = 0;
    unsigned count = 1;
    const Model* leader = nullptr; ///< In seat 0, which has none itself.
};

} // namespace epochscope
