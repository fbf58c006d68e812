#include "training/confusion.h"

#include "training/metrics.h"

#include <cmath>

namespace epochscope {

Confusion confusionOn(const Run& run, const DeviceSamples& samples) {
    const std::size_t classes = run.dataset().encoding.classes.size();
    Confusion confusion{{},
                        std::vector<std::uint32_t>(classes <= maxConfusionClasses ? classes * classes : 0)};
    forEachAnswer(run.model(), samples, [&](std::uint32_t row, auto answers) {
        const auto truth = static_cast<unsigned>(samples.samples().target(row));
        const unsigned answer = classOf(answers);
        confusion.answers.push_back(
            {row, truth, answer, std::isfinite(answers.front()) ? probabilitiesOf(answers)[answer] : 0});
        if (!confusion.counts.empty()) {
            ++confusion.counts[truth * classes + answer];
        }
    });
    return confusion;
}

} // namespace epochscope
