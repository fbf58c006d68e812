#pragma once

#include "engine/pass_ops.h"
#include "engine/schedule.h"
#include "engine/variant.h"

#include <memory>

namespace epochscope {

struct TileSize {
    unsigned rows = 0;
    unsigned columns = 0;
};

/// The cost rules of a tile body: how it likes its work cut up.
class Tiling {
public:
    static std::unique_ptr<Tiling> create(const Variant& variant, unsigned computeUnits);
    virtual ~Tiling() = default;

    /// Sets all that decides the order of an op's sums. It must follow from the op and the variant
    /// alone, never from the schedule or the device's size.
    virtual void shape(records::Op& op) const = 0;

    /// Into how many slices to cut the depth of each of a pass's convolution gradients. The same holds.
    [[nodiscard]] virtual std::vector<unsigned> slicesOf(const Ops& gradients) const = 0;

    /// Whether an op on a batch's rows is best done by the group that holds those rows already.
    [[nodiscard]] virtual bool joinsChain(const records::Op& op) const = 0;
    /// The rows that such a group holds.
    [[nodiscard]] virtual unsigned chainRows(unsigned rows) const = 0;
    /// The tiles of ops that share the whole device.
    [[nodiscard]] virtual std::vector<TileSize> spreadTiles(const Ops& ops) const = 0;

    /// The schedule that should finish a pass soonest.
    [[nodiscard]] virtual Schedule scheduleFor(const PassOps& ops) const = 0;
    /// Whether samples are fetched a pass early, beside other work, to hide the wait for memory.
    [[nodiscard]] virtual bool gathersAhead() const = 0;
};

std::unique_ptr<Tiling> cpuTiling(unsigned cores);
std::unique_ptr<Tiling> portableTiling(const Variant& variant, unsigned computeUnits);
std::unique_ptr<Tiling> tensorCoreTiling(const Variant& variant, unsigned computeUnits);

inline std::unique_ptr<Tiling> Tiling::create(const Variant& variant, unsigned computeUnits) {
    if (variant.body == TileBody::CpuVectors) {
        return cpuTiling(computeUnits);
    }
    return variant.body == TileBody::Portable ? portableTiling(variant, computeUnits)
                                              : tensorCoreTiling(variant, computeUnits);
}

} // namespace epochscope
