#pragma once

#include "samples/encoding.h"
#include "samples/split.h"
#include "samples/survey.h"

#include <memory>

namespace epochscope {

/// Samples ready for training: split, and encoded from the training part alone.
struct Dataset {
    Encoding encoding;
    std::shared_ptr<const Samples> samples;
    Split split;
    std::shared_ptr<const Samples> test; ///< Null if there is no test set.
    Survey survey;                       ///< Of a table, or of the labels of images.
    std::vector<std::string> notes;      ///< What was decided for the user, apart from the columns' remarks.
    std::shared_ptr<const Samples> places; ///< The samples before any terms were made of them.
    double reach = 0;                      ///< For drawn points, how far their sheet goes each way from 0.
};

/// Makes `places` the samples, with the terms that the settings ask for. Throws an InputError.
void setSamples(Dataset& dataset, Samples places, const DataSettings& settings);

/// Throws an InputError.
Dataset prepareDataset(const Table& table, const DataSettings& settings);
Dataset prepareDataset(Images images, const DataSettings& settings);

} // namespace epochscope
