#pragma once

#include "engine/memory_layout.h"

namespace epochscope {

/// A workspace in the making.
struct Site {
    const Network& network;
    const Variant& variant;
    const MemoryLayout& layout;
    Arena& arena;
    Workspace& space;
    bool trains = false;

    /// The geometry of an op that goes through all of a tensor.
    [[nodiscard]] records::Geometry geometryOf(const Tensor& tensor) const;
    /// The flags that say how a tensor's slopes are kept.
    [[nodiscard]] static unsigned slopeFlags(const Tensor& tensor);

    /// Makes `op` the product of a convolution over `pixels`, whose a has zeros from column `zeros` on.
    void addWindows(records::Op& op, unsigned pixels, unsigned run, unsigned zeros) const;
    void addTable(records::Op& op, std::uint64_t size, std::function<WindowTable()> make) const;
    /// Adds the ops that sum `norm`'s input, or its deltas, over the batch into two rows of its sums.
    void addMoments(records::OpKind kind, const records::Op& norm, unsigned firstRow) const;
};

} // namespace epochscope
