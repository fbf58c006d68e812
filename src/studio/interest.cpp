#include "studio/interest.h"

#include "workflow/defaults.h"

namespace epochscope::studio {

bool suits(View view, const Design& design, const Encoding& encoding) {
    const Network network = networkOf(design, encoding);
    const Shape input = network.inputShape();
    const bool isPicture = input.isImage() && (input.channels == 1 || input.channels == 3);
    switch (view) {
    case View::Surface:
        return design.hidden.empty() && network.inputs == 1 && network.outputs() == 1;
    case View::Sample:
    case View::FeatureMaps:
        return isPicture;
    case View::Mistakes:
        return isPicture && encoding.classifies();
    default:
        return true;
    }
}

} // namespace epochscope::studio
