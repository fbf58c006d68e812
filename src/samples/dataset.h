#pragma once

#include "samples/data_settings.h"
#include "samples/encoding.h"
#include "samples/split.h"

#include <memory>

namespace epochscope {

/// Samples ready for training: split, and encoded from the training part alone.
struct Dataset {
    Encoding encoding;
    std::shared_ptr<const Samples> samples;
    Split split;
    std::shared_ptr<const Samples> test;  ///< Null if there is no test set.
    std::vector<std::string> columnNames; ///< All of a table's, whatever their role.
    std::vector<std::string> notes;       ///< What was decided for the user.
};

/// `targets` are names or numbers from 1; none means the last column. Throws an InputError.
Dataset prepareDataset(const Table& table, const DataSettings& settings,
                       const std::vector<std::string>& targets);
Dataset prepareDataset(Images images, const DataSettings& settings);

} // namespace epochscope
