#pragma once

#include "readers/raw_data.h"
#include "readers/zip_archive.h"

// Where image files and their labels come from. Failures throw an InputError.
namespace epochscope {

/// A folder for each class, perhaps inside folders named train and test.
Found readImageFolder(const Path& folder, const Request& request);
Found readImageZip(const ZipArchive& archive, const Path& file, const Request& request);
/// Nothing if the file is no image.
std::optional<Images> readImageFile(const Path& file, const Request& request);

/// The images that a column of the table names, with the target as their labels. Nothing if no column
/// names files beside the table, or in a folder beside it.
std::optional<Images> readListedImages(const Table& table, const Path& file, const Request& request);

} // namespace epochscope
