#pragma once

#include "network/network.h"

#include <optional>

// What the editor knows about a list of layers, also about one that cannot work yet.
namespace epochscope::studio {

struct Outline {
    std::vector<Shape> shapes; ///< The input's, then each layer's output, for as long as they work.
    std::string problem;       ///< Why the next layer does not.

    explicit Outline(const Network& network);

    [[nodiscard]] std::optional<std::size_t> brokenLayer() const {
        return problem.empty() ? std::nullopt : std::optional(shapes.size() - 1);
    }
};

/// Adds a layer of this kind at `place`, or else at the last place where it can work. It takes after
/// the last one of its kind.
void insertLayer(std::vector<Layer>& hidden, LayerKind kind, Shape input,
                 std::optional<std::size_t> place = {});

/// Gives typed layers, which have no activations, those of the layers that were there.
void keepActivations(std::vector<Layer>& typed, const std::vector<Layer>& before);

[[nodiscard]] bool needsImage(LayerKind kind);

} // namespace epochscope::studio
