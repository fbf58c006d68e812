#include "engine/kernel_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace epochscope {
namespace {

using namespace records;

std::string textOf(const Op& op) {
    return fmt::format(
        "(Op){{{}}}",
        fmt::join(std::bit_cast<std::array<unsigned, sizeof(Op) / sizeof(unsigned)>>(op), ", "));
}

std::string callsOf(std::span<const Op> ops, std::string_view group) {
    std::string text;
    for (const Op& op : ops) {
        text += fmt::format("run_op(&c, {}, {}, {});\n", group, textOf(op), static_cast<int>(family_of(&op)));
    }
    return text;
}

struct KernelParts {
    unsigned scratchFloats = 0;
    std::string eachPass = {};
    std::string_view passes = "stretch.w";
    std::string_view memory = "OWN_MEMORY";
    std::string declarations = {};
    std::string before = {};
    std::string after = {};
};

std::string kernelText(std::string_view name, const KernelParts& parts) {
    return fmt::format(
        "PLAN_KERNEL({}) {{\n{}OPEN_CONTEXT(c, {}, {});\n{}FOR_EACH_PASS(c, {}) {{\n{}}}\n{}}}\n", name,
        parts.declarations, parts.scratchFloats, parts.memory, parts.before, parts.passes, parts.eachPass,
        parts.after);
}

/// Keeps in registers the weights that only thin products use.
void keepWeights(const Variant& variant, Ops& ops, KernelParts& parts) {
    const auto learns = std::ranges::find(ops, OP_LEARN, &Op::kind);
    const auto reads = [&](const Op& op) { return isProduct(op) && op.b.start == learns->out.start; };
    if (variant.groupSize == 1 || learns == ops.end() || (learns->flags & FLAG_THIN) == 0 ||
        learns->columns > PANEL || learns->rows > KEPT_TURNS * variant.groupSize ||
        std::ranges::count_if(ops, reads) > 1) {
        return;
    }
    learns->flags |= FLAG_KEPT;
    std::ranges::find_if(ops, reads)->flags |= FLAG_KEPT;
    parts.before += fmt::format("move_kept_weights(&c, {}, true);\n", textOf(*learns));
    parts.after.insert(0, fmt::format("move_kept_weights(&c, {}, false);\nGROUP_BARRIER(WORKING_FENCE);\n",
                                      textOf(*learns)));
}

/// Keeps in registers the samples that come next, where that is one vector for each work-item.
void gatherEarly(const Variant& variant, Ops& ops, KernelParts& parts) {
    Ops asks;
    auto last = ops.end();
    for (auto op = ops.begin(); op != ops.end(); ++op) {
        if ((op->flags & (FLAG_AHEAD | FLAG_BY_PIXEL)) == FLAG_AHEAD &&
            op->rows << op->lane_shift <= variant.groupSize &&
            op->columns <= variant.vectorWidth << op->lane_shift) {
            op->flags |= FLAG_KEPT;
            parts.before += fmt::format("start_gathering_early(&c, {}, stretch.z);\n", textOf(*op));
            asks.emplace_back(*op).flags &= ~unsigned{FLAG_AHEAD | FLAG_WAIT};
            last = op + 1;
        }
    }
    ops.insert(last, asks.begin(), asks.end());
}

void holdMemory(Stretch working, Ops& ops, KernelParts& parts) {
    for (Op& op : ops) {
        for (unsigned* place : {&op.a.start, &op.b.start, &op.out.start, &op.slopes.start, &op.targets.start,
                                &op.addend.start, &op.image.table}) {
            *place -= std::min(*place, working.start);
        }
    }
    parts.memory = "held";
    parts.declarations = fmt::format("local float held[{}] __attribute__((aligned(128)));\n", working.floats);
    parts.before = fmt::format("move_held_memory(&c, {}, {}, true);\n", working.start, working.floats);
    parts.after = fmt::format("move_held_memory(&c, {}, {}, false);\n", working.start, working.floats);
}

} // namespace

bool hasLargeTiles(const Variant& variant, std::span<const Op> ops) {
    return variant.body == TileBody::TensorCores &&
           std::ranges::any_of(ops, [](const Op& op) { return op.block_rows > QUAD_ROWS; });
}

unsigned scratchFloatsFor(const Variant& variant, std::span<const Op> ops) {
    if (hasLargeTiles(variant, ops)) {
        return variant.isForHopper ? unsigned{HOPPER_SCRATCH} : variant.scratchFloats();
    }
    // Elsewhere tensor cores only add up splits there, two vectors from each work-item.
    return variant.body == TileBody::TensorCores ? 8 * variant.groupSize : variant.scratchFloats();
}

std::string stageKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                            const Stage& stage) {
    return kernelText(name, {scratchFloatsFor(variant, plan.opsOf(stage)),
                             callsOf(plan.opsOf(stage), "get_group_id(0)"), "1"});
}

std::string loneKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                           std::optional<Stretch> held) {
    const auto planned = plan.opsOf(plan.stages.front());
    Ops ops(planned.begin(), planned.end());
    KernelParts parts{scratchFloatsFor(variant, ops)};
    if (held) {
        holdMemory(*held, ops, parts);
    }
    keepWeights(variant, ops, parts);
    gatherEarly(variant, ops, parts);
    parts.eachPass = callsOf(ops, "0");
    return kernelText(name, parts);
}

std::string residentKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                               unsigned groups) {
    KernelParts parts{.scratchFloats = scratchFloatsFor(variant, plan.ops),
                      .declarations = "local float spare[GROUP];\n",
                      .before =
                          fmt::format("uint arrivals = stretch.z * {};\n", plan.stages.size() * groups)};
    for (const Stage& stage : plan.stages) {
        std::string fetches;
        for (const Op& op : plan.opsOf(stage).subspan(1)) {
            fetches += op.kind == OP_FORWARD && variant.body == TileBody::TensorCores
                           ? fmt::format("fetch_weights_early(&c, group, {}, spare);\n", textOf(op))
                           : "";
        }
        parts.eachPass +=
            fmt::format("FOR_MY_GROUPS(group, {}, {}) {{\n{}{}}}\nwait_for_grid(&c, &arrivals);\n",
                        stage.groups, groups, fetches, callsOf(plan.opsOf(stage), "group"));
    }
    return kernelText(name, parts);
}

} // namespace epochscope
