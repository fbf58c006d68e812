#pragma once

#include "studio/input_plane.h"
#include "studio/snapshot.h"

namespace epochscope::studio {

/// Reads from a run's device what the window draws. Lives as long as the run stays on that device.
class PictureTaker {
public:
    explicit PictureTaker(Session& session);

    Pictures take();

private:
    [[nodiscard]] LayerPicture pictureOf(std::size_t layer) const;
    void addMaps(Pictures& pictures, const InputPlane& plane, const DeviceSamples& grid) const;
    void addFeatureMaps(Pictures& pictures, const DeviceSamples& image) const;
    void addBumps(Pictures& pictures) const;
    void addScores(Pictures& pictures, const DeviceSamples& scored) const;

    Run& m_run;
    std::vector<Shape> m_shapes; ///< The input's, then each layer's output.
    std::optional<InputPlane> m_plane;
    std::optional<DeviceSamples> m_image;   ///< Whose feature maps are shown.
    std::optional<DeviceSamples> m_samples; ///< The plane's grid, or the samples to score.
};

} // namespace epochscope::studio
