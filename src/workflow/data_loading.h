#pragma once

#include "project/design.h"
#include "readers/raw_data.h"
#include "samples/dataset.h"

namespace epochscope {

/// Reads or generates the training data. Throws an InputError that names the file at fault.
Found readSource(const DataSource& source, const Progress& progress);

/// Reads or generates, splits and encodes. Throws an InputError that names the file at fault.
/// With `chooseValidation`, the share held out follows from the size and is written to `source`.
Dataset loadDataset(DataSource& source, const Progress& progress, bool chooseValidation = false);

/// Other samples for a model that was trained with `encoding`. A folder stands for its test set.
Encoded loadSamples(const Path& data, const DataSource& trainedOn, const Encoding& encoding, Targets targets,
                    const Progress& progress);

/// Where Fashion-MNIST is installed. Throws an InputError that says how to get it if it is not.
Path fashionMnistFolder();

/// The name to show for a class. Fashion-MNIST's files have only numbers.
QString className(const DataSource& source, const Encoding& encoding, std::size_t label);
std::vector<std::string> classNames(const DataSource& source, const Encoding& encoding);
/// "iris" for iris.csv, or the name of a built-in source.
std::string dataName(const DataSource& source);

} // namespace epochscope
