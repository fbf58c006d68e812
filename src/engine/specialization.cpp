#include "engine/specialization.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace epochscope {
namespace {

std::string callsOf(const Plan& plan, const Stage& stage, std::string_view group) {
    std::string text;
    for (unsigned i = stage.firstOp; i < stage.firstOp + stage.ops; ++i) {
        const auto words =
            std::bit_cast<std::array<unsigned, sizeof(records::Op) / sizeof(unsigned)>>(plan.ops[i]);
        text += fmt::format("run_op(&c, {}, (Op){{{}}}, false);\n", group, fmt::join(words, ", "));
    }
    return text;
}

std::string kernelText(std::string_view name, std::string_view passes, std::string_view body,
                       std::size_t arrivalsInPass = 0) {
    return fmt::format("PLAN_KERNEL({}) {{\nOPEN_CONTEXT(c);\nuint arrivals = stretch.z * "
                       "{};\nFOR_EACH_PASS(c, {}) {{\n{}}}\n}}\n",
                       name, arrivalsInPass, passes, body);
}

/// Staying resident pays while launches cost more than the work, which is while a few groups on
/// each compute unit cover every stage.
unsigned residentGroupsFor(const Device& device, const Variant& variant, const Plan& plan) {
    const unsigned widest = std::ranges::max(plan.stages, {}, &Stage::groups).groups;
    const bool isLight =
        widest <= 4 * device.computeUnits && std::ranges::none_of(plan.ops, [&](const records::Op& op) {
            return variant.body == TileBody::TensorCores && op.block_rows > records::QUAD_ROWS;
        });
    return variant.hasPtx && plan.schedule == Schedule::Resident && isLight
               ? std::min(widest, device.computeUnits)
               : 0;
}

} // namespace

Specialization::Specialization(const Device& device, const Variant& general, const Plan& plan)
    : residentGroups(residentGroupsFor(device, general, plan)) {
    const bool alone = plan.schedule == Schedule::OneGroup;
    Variant variant = general;
    variant.preamble.insert(0, "#define SPECIALIZED\n");
    source = variant.opsSource();

    std::string everyStage;
    for (const Stage& stage : plan.stages) {
        if (residentGroups > 0) {
            everyStage +=
                fmt::format("FOR_MY_GROUPS(group, {}, {}) {{\n{}}}\nwait_for_grid(&c, &arrivals);\n",
                            stage.groups, residentGroups, callsOf(plan, stage, "group"));
        } else {
            kernelNames.push_back(fmt::format("stage_{}", kernelNames.size()));
            source += kernelText(kernelNames.back(), alone ? "stretch.w" : "1",
                                 callsOf(plan, stage, alone ? "0" : "get_group_id(0)"));
        }
    }
    if (residentGroups > 0) {
        source += kernelText(kernelNames.emplace_back("resident"), "stretch.w", everyStage,
                             plan.stages.size() * residentGroups);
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
