#pragma once

#include "engine/backend.h"
#include "training/plot.h"
#include "workflow/opening.h"

namespace epochscope {

struct RateTrial {
    Plot plot;                  ///< The loss against the rate, without the rates that diverged.
    std::optional<double> rate; ///< Unset if none lowered the loss.
    std::string finding;
};

/// Trains the design briefly from its first weights at each of twelve rates, and scores it on validation
/// samples.
RateTrial findRate(Backend& backend, const Opened& opened, const Progress& progress);

} // namespace epochscope
