#pragma once

#include "network/layer.h"

// Layers as people type them. Reading throws an InputError that shows the right form.
namespace epochscope {

/// "128", "conv32x3", "conv32x3s2p0", "pool", "avgpool3s2", "globalpool", "norm", "dropout0.3" or "res64s2".
Layer parseLayer(std::string_view word, Activation activation);
/// Such words between commas or spaces, or "none".
std::vector<Layer> parseLayers(std::string_view text, Activation activation);

std::string layerText(const Layer& layer);
std::string layersText(const std::vector<Layer>& hidden);

} // namespace epochscope
