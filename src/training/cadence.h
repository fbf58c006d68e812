#pragma once

#include <cstdint>

namespace epochscope {

/// The steps at which a run is measured. They follow from the data's size alone, never from the
/// clock, and grow further apart, so that an endless run keeps a short history.
class Cadence {
public:
    Cadence(std::uint64_t stepsPerEpoch, std::uint32_t trainingRows, std::uint32_t validationRows);

    struct Stop {
        std::uint64_t step;
        bool validates;
    };

    [[nodiscard]] Stop nextAfter(std::uint64_t step) const;

private:
    std::uint64_t m_stepsPerEpoch;
    std::uint64_t m_ticksPerEpoch;
    std::uint64_t m_ticksPerValidation;
};

} // namespace epochscope
