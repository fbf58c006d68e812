#pragma once

#include "engine/plan.h"
#include "engine/workspace.h"

#include <optional>
#include <span>

// The source of a kernel that runs a plan's ops with their records as constants.
namespace epochscope {

/// One stage of one pass.
std::string stageKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                            const Stage& stage);
/// One work-group takes all the steps. If `held` is given, it works on a copy of that in local memory.
std::string loneKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                           std::optional<Stretch> held);
/// So many groups take all the steps, and wait for each other after each stage.
std::string residentKernelText(std::string_view name, const Variant& variant, const Plan& plan,
                               unsigned groups);

bool hasLargeTiles(const Variant& variant, std::span<const records::Op> ops);
/// The local memory that such a kernel needs for these ops, besides what it holds.
unsigned scratchFloatsFor(const Variant& variant, std::span<const records::Op> ops);

} // namespace epochscope
