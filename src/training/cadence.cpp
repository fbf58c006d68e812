#include "training/cadence.h"

#include <algorithm>
#include <bit>

namespace epochscope {
namespace {

constexpr std::uint64_t rowsForASteadyMean = 3000;
constexpr std::uint64_t maxTicksPerEpoch = 16;
constexpr std::uint64_t pointsPerDoubling = 128;
/// Rows trained for each row validated, which keeps validation under a tenth of the work.
constexpr std::uint64_t trainedPerValidated = 4;

std::uint64_t powerOfTwoWithin(std::uint64_t value, std::uint64_t most) {
    return std::bit_floor(std::clamp<std::uint64_t>(value, 1, most));
}

} // namespace

Cadence::Cadence(std::uint64_t stepsPerEpoch, std::uint32_t trainingRows, std::uint32_t validationRows)
    : m_stepsPerEpoch(stepsPerEpoch),
      m_ticksPerEpoch(
          powerOfTwoWithin(trainingRows / rowsForASteadyMean, std::min(maxTicksPerEpoch, stepsPerEpoch))),
      m_ticksPerValidation(m_ticksPerEpoch / powerOfTwoWithin(trainingRows / (trainedPerValidated *
                                                                              std::max(validationRows, 1U)),
                                                              m_ticksPerEpoch)) {}

Cadence::Stop Cadence::nextAfter(std::uint64_t step) const {
    const std::uint64_t passed = step / m_stepsPerEpoch * m_ticksPerEpoch +
                                 ((step % m_stepsPerEpoch + 1) * m_ticksPerEpoch - 1) / m_stepsPerEpoch;
    const std::uint64_t gap = powerOfTwoWithin(passed / pointsPerDoubling, UINT64_MAX);
    const std::uint64_t tick = (passed / gap + 1) * gap;
    return {tick / m_ticksPerEpoch * m_stepsPerEpoch +
                tick % m_ticksPerEpoch * m_stepsPerEpoch / m_ticksPerEpoch,
            tick % m_ticksPerValidation == 0};
}

} // namespace epochscope
