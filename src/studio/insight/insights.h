#pragma once

#include "studio/map.h"
#include "training/census.h"
#include "training/confusion.h"
#include "training/judgement.h"

#include <array>

// What the views beyond the network's own picture show. Each part is computed only while it is in sight.
namespace epochscope::studio {

/// A layer's weights, a row for each input and a column for each neuron. A large one is sampled.
struct WeightMap {
    std::size_t layer = 0;
    unsigned inputs = 0;
    unsigned units = 0;
    Map matrix;
    std::vector<Map> images; ///< For a layer that looks straight at an image, its first neurons' weights.
};

/// Samples on the plane in which a layer's outputs vary most.
struct Projection {
    struct Point {
        float x = 0;
        float y = 0;
        float target = 0;
    };

    std::size_t layer = 0;
    std::vector<Point> points;
    double explained = 0; ///< The share of the variance that lies in the plane.
    std::array<std::vector<double>, 2> axes;
};

struct ImageStudy {
    std::vector<float> answers;
    Map relevance; ///< How much the leading answer falls when each place is covered.
};

struct FeatureMaps {
    std::size_t layer = 0;
    std::vector<Map> filters;
    std::vector<Map> outputs;
};

/// The way that a single neuron's weights have gone.
struct Descent {
    std::vector<std::array<float, 3>> path; ///< Its weights, then its bias.
    std::optional<std::uint32_t> lastRow;   ///< The one sample of the last step, if a batch is one.
};

/// The loss by weight, from left to right, and by bias, from the top down.
struct Surface {
    double reach = 0; ///< Of both, each way from 0.
    Map losses;
};

struct Insights {
    std::shared_ptr<const Judgement> judgement;
    std::shared_ptr<const std::vector<Baseline>> baselines;
    std::shared_ptr<const std::vector<Entry>> importance;
    std::shared_ptr<const Confusion> confusion;
    std::shared_ptr<const std::vector<WeightMap>> weights;
    std::shared_ptr<const std::vector<Census>> censuses; ///< A few earlier ones, then the latest.
    std::shared_ptr<const Projection> projection;
    std::shared_ptr<const ImageStudy> image;
    std::shared_ptr<const FeatureMaps> featureMaps;
    std::shared_ptr<const std::vector<Mistake>> mistakes;
    std::shared_ptr<const Descent> descent;
    std::shared_ptr<const Surface> surface;
    std::shared_ptr<const StepTrace> trace;
    std::optional<std::pair<std::uint64_t, Nudge>> nudge; ///< Of a weight, in `trace`.
};

} // namespace epochscope::studio
