#pragma once

#include "readers/raw_data.h"
#include "readers/zip_archive.h"

// NumPy's arrays: with one or two axes a table, with more images. Failures throw an InputError.
namespace epochscope {

/// The labels are in the file beside it whose name has y for x, or labels for images.
Found readNpy(const Path& file, const Request& request);
/// Finds the arrays by their usual names, such as x and y or x_train and y_train.
Found readNpz(const ZipArchive& archive, const Request& request);

} // namespace epochscope
