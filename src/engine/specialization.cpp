#include "engine/specialization.h"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace epochscope {
namespace {

std::string stageKernel(const std::string& name, const Plan& plan, const Stage& stage) {
    const bool alone = plan.schedule == Schedule::OneGroup;
    std::string text = fmt::format("PLAN_KERNEL({}) {{\nOPEN_CONTEXT(c);\nFOR_EACH_PASS(c, {}) {{\n", name,
                                   alone ? "stretch.w" : "1");
    for (unsigned i = stage.firstOp; i < stage.firstOp + stage.ops; ++i) {
        const auto words =
            std::bit_cast<std::array<unsigned, sizeof(records::Op) / sizeof(unsigned)>>(plan.ops[i]);
        text += fmt::format("run_op(&c, {}, (Op){{{}}});\n", alone ? "0" : "get_group_id(0)",
                            fmt::join(words, ", "));
    }
    return text + "}\n}\n";
}

} // namespace

Specialization::Specialization(const Variant& general, const Plan& plan) {
    Variant variant = general;
    variant.preamble.insert(0, "#define SPECIALIZED\n");
    // With few registers in use there is room for more warps. Their number changes no sum.
    if (variant.body == TileBody::TensorCores && plan.schedule == Schedule::OneGroup) {
        variant.groupSize = getenv("G") ? atoi(getenv("G")) : 512;
    }
    if (getenv("D")) {
        variant.preamble += getenv("D") + std::string("\n");
    }
    groupSize = variant.groupSize;
    source = variant.opsSource();
    for (const Stage& stage : plan.stages) {
        kernelNames.push_back(fmt::format("stage_{}", kernelNames.size()));
        source += stageKernel(kernelNames.back(), plan, stage);
    }
}

bool gainsFromSpecializing(DeviceType device, const Variant& variant, const Plan& plan) {
    constexpr std::size_t maxOps = 64; // A compiler's time grows with them.
    // Large networks hide the cost of reading records from a CPU, and GPU tiles are only its last resort.
    const bool suitsDevice = variant.body == TileBody::CpuVectors ? plan.schedule == Schedule::OneGroup : device != DeviceType::Cpu;
    return suitsDevice && plan.ops.size() <= maxOps;
}

} // namespace epochscope
