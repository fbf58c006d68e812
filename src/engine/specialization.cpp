#include "engine/specialization.h"

#include "engine/kernel_text.h"
#include "opencl/hopper.h"

#include <algorithm>

namespace epochscope {
namespace {

using namespace records;

/// A driver takes a little local memory for itself.
constexpr unsigned driversLocalBytes = 1024;

/// Staying resident pays while launches cost more than the work: while the stages' products are small
/// on average, and a few groups on each compute unit cover every stage.
unsigned residentGroupsFor(const Device& device, const Variant& variant, const Plan& plan) {
    constexpr double multiplyAddsWorthALaunch = 100e6;
    double multiplyAdds = 0;
    for (const Op& op : plan.ops) {
        multiplyAdds += isProduct(op) ? 1.0 * op.rows * round_up(op.columns, PANEL) * op.depth : 0;
    }
    const unsigned widest = std::ranges::max(plan.stages, {}, &Stage::groups).groups;
    const bool isLight = widest <= 4 * device.computeUnits &&
                         multiplyAdds < multiplyAddsWorthALaunch * static_cast<double>(plan.stages.size());
    return variant.hasPtx && plan.schedule == Schedule::Resident && isLight
               ? std::min(widest, device.computeUnits)
               : 0;
}

} // namespace

Specialization::Specialization(const Device& device, const Variant& general, const Plan& plan,
                               Stretch working)
    : residentGroups(residentGroupsFor(device, general, plan)) {
    const bool mayUseHopper = device.isHopper && general.hasPtx;
    const bool isLarge = hasLargeTiles(general, plan.ops);
    const std::uint64_t bytesToHold =
        (std::uint64_t{working.floats} + scratchFloatsFor(general, plan.ops)) * sizeof(float) +
        driversLocalBytes;
    const bool holds = plan.schedule == Schedule::OneGroup && general.groupSize > 1 && !isLarge &&
                       bytesToHold <= (mayUseHopper ? opencl::hopperLocalBytes : device.localMemory);

    Variant variant = general;
    variant.isForHopper = mayUseHopper && (isLarge || (holds && bytesToHold > device.localMemory));
    variant.preamble.insert(0,
                            holds ? "#define SPECIALIZED\n#define HOLDS_MEMORY\n" : "#define SPECIALIZED\n");
    variant.preamble += residentGroups > 0 ? "\n#define RESIDENT\n" : "";
    source = variant.opsSource();
    if (residentGroups > 0) {
        source += residentKernelText(kernelNames.emplace_back("resident"), variant, plan, residentGroups);
    } else if (plan.schedule == Schedule::OneGroup) {
        source += loneKernelText(kernelNames.emplace_back("alone"), variant, plan,
                                 holds ? std::optional(working) : std::nullopt);
    } else {
        for (const Stage& stage : plan.stages) {
            kernelNames.push_back("stage_" + std::to_string(kernelNames.size()));
            source += stageKernelText(kernelNames.back(), variant, plan, stage);
        }
    }
}

bool gainsFromSpecializing(DeviceType device, const Variant& variant, const Plan& plan) {
    constexpr std::size_t maxOps = 128; // A compiler's time grows with them.
    // Large networks hide the cost of reading records from a CPU, and GPU tiles are only its last resort.
    const bool suitsDevice = variant.body == TileBody::CpuVectors ? plan.schedule == Schedule::OneGroup
                                                                  : device != DeviceType::Cpu;
    return suitsDevice && plan.ops.size() <= maxOps;
}

} // namespace epochscope
