#include "engine/specialization.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace epochscope {
namespace {

using namespace records;

std::string textOf(const Op& op) {
    return fmt::format(
        "(Op){{{}}}",
        fmt::join(std::bit_cast<std::array<unsigned, sizeof(Op) / sizeof(unsigned)>>(op), ", "));
}

std::string callsOf(const Ops& ops, const Stage& stage, std::string_view group) {
    std::string text;
    for (const Op& op : std::span(ops).subspan(stage.firstOp, stage.ops)) {
        text += fmt::format("run_op(&c, {}, {}, {});\n", group, textOf(op), static_cast<int>(family_of(&op)));
    }
    return text;
}

std::string kernelText(std::string_view name, std::string_view passes, std::string_view body,
                       std::string_view before = {}, std::string_view after = {}) {
    return fmt::format("PLAN_KERNEL({}) {{\nOPEN_CONTEXT(c);\n{}FOR_EACH_PASS(c, {}) {{\n{}}}\n{}}}\n", name,
                       before, passes, body, after);
}

/// One work-group takes all the steps. It keeps in registers the weights that only thin products use.
std::string loneKernelText(std::string_view name, const Variant& variant, const Plan& plan) {
    Ops ops = plan.ops;
    const auto learns = std::ranges::find(ops, OP_LEARN, &Op::kind);
    const auto reads = [&](const Op& op) { return isProduct(op) && op.b.start == learns->out.start; };
    if (variant.groupSize == 1 || learns == ops.end() || (learns->flags & FLAG_THIN) == 0 ||
        learns->columns > PANEL || learns->rows > KEPT_TURNS * variant.groupSize ||
        std::ranges::count_if(ops, reads) > 1) {
        return kernelText(name, "stretch.w", callsOf(ops, plan.stages.front(), "0"));
    }
    learns->flags |= FLAG_KEPT;
    std::ranges::find_if(ops, reads)->flags |= FLAG_KEPT;
    const auto move = [&](bool in) {
        return fmt::format("move_kept_weights(&c, {}, {});\n", textOf(*learns), in);
    };
    return kernelText(name, "stretch.w", callsOf(ops, plan.stages.front(), "0"), move(true), move(false));
}

std::string residentKernelText(std::string_view name, const Plan& plan, unsigned groups) {
    std::string body;
    for (const Stage& stage : plan.stages) {
        body += fmt::format("FOR_MY_GROUPS(group, {}, {}) {{\n{}}}\nwait_for_grid(&c, &arrivals);\n",
                            stage.groups, groups, callsOf(plan.ops, stage, "group"));
    }
    return kernelText(name, "stretch.w", body,
                      fmt::format("uint arrivals = stretch.z * {};\n", plan.stages.size() * groups));
}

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

Specialization::Specialization(const Device& device, const Variant& general, const Plan& plan)
    : residentGroups(residentGroupsFor(device, general, plan)) {
    Variant variant = general;
    variant.preamble.insert(0, "#define SPECIALIZED\n");
    source = variant.opsSource();

    if (residentGroups > 0) {
        source += residentKernelText(kernelNames.emplace_back("resident"), plan, residentGroups);
    } else if (plan.schedule == Schedule::OneGroup) {
        source += loneKernelText(kernelNames.emplace_back("alone"), variant, plan);
    } else {
        for (const Stage& stage : plan.stages) {
            kernelNames.push_back(fmt::format("stage_{}", kernelNames.size()));
            source += kernelText(kernelNames.back(), "1", callsOf(plan.ops, stage, "get_group_id(0)"));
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
