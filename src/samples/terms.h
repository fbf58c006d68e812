#pragma once

#include "samples/feature.h"

namespace epochscope {

/// Whether each of `terms` can be made from so many inputs.
bool canMake(const std::vector<Term>& terms, std::size_t inputs);

/// Samples of one or two standardised inputs, with `terms` in their place. A sine takes half turns.
Samples withTerms(const Samples& places, const std::vector<Term>& terms);

/// Such as "width²", from the inputs' own names.
std::string termName(Term term, const std::vector<Feature>& inputs);

} // namespace epochscope
