#include "studio/interest.h"

#include "studio/picture_taker.h"
#include "training/baselines.h"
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
    case View::Runs:
    case View::Effects:
        return !design.lesson;
    case View::Confusion:
        return encoding.classifies() && encoding.classes.size() <= maxConfusionClasses;
    case View::Classes:
        return encoding.classifies();
    case View::Importance:
        return !encoding.replicates;
    case View::Response:
        return encoding.imageShape.empty() && !encoding.replicates && encoding.window == 0 &&
               encoding.inputs.size() <= 200 &&
               std::ranges::count(encoding.inputs, ColumnType::Number, &Feature::type) > 0;
    case View::Replica:
        return codeLayerOf(network).has_value();
    default:
        return true;
    }
}

} // namespace epochscope::studio
