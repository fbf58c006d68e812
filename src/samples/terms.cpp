#include "samples/terms.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace epochscope {

bool canMake(const std::vector<Term>& terms, std::size_t inputs) {
    const auto needsOnlyX = [](Term term) {
        return term == Term::X || term == Term::XSquared || term == Term::SineOfX;
    };
    return inputs == 2 || (inputs == 1 && std::ranges::all_of(terms, needsOnlyX));
}

Samples withTerms(const Samples& places, const std::vector<Term>& terms) {
    Samples samples = places;
    samples.width = static_cast<unsigned>(terms.size());
    samples.floats.clear();
    for (std::size_t row = 0; row < places.rows; ++row) {
        const double x = places.input(row, 0);
        const double y = places.input(row, places.width - 1);
        const std::array all{
            x, y, x * x, y * y, x * y, std::sin(std::numbers::pi * x), std::sin(std::numbers::pi * y)};
        for (const Term term : terms) {
            samples.floats.push_back(static_cast<float>(all.at(static_cast<std::size_t>(term))));
        }
    }
    return samples;
}

std::string termName(Term term, const std::vector<Feature>& inputs) {
    const std::string& x = inputs.front().name;
    const std::string& y = inputs.back().name;
    const std::array all{
        x, y, x + "²", y + "²", x + (x.size() + y.size() > 2 ? " × " : "") + y, "sin " + x, "sin " + y};
    return all.at(static_cast<std::size_t>(term));
}

} // namespace epochscope
