#pragma once

#include "studio/insight/insights.h"

// How each insight is read from a run. All of them are called on the training thread.
namespace epochscope::studio {

std::vector<WeightMap> mapWeights(const Model& model);
/// The first neurons' weights as pictures of what they see. Empty if that is no image.
std::vector<Map> filtersOf(const Model& model, const Node& node);

/// Starts from the axes of `before`, so that the picture turns smoothly and never flips.
Projection project(const Run& run, std::size_t layer, const Projection* before);

ImageStudy studyImage(Backend& backend, Model& model, const Samples& image);
FeatureMaps mapFeatures(Model& model, const DeviceSamples& image, std::size_t layer);

/// The surest first.
std::vector<Mistake> findMistakes(const Run& run);

/// For a network of one weight and a bias.
Surface mapSurface(Backend& backend, const Run& run, double reach);

} // namespace epochscope::studio
