#pragma once

#include "engine/backend.h"
#include "workflow/opening.h"

namespace epochscope {

enum class ExportFormat : std::uint8_t { Onnx, C, Pytorch, Safetensors };
Choices choicesOf(ExportFormat);
/// Without a dot. A PyTorch export is a folder, and has none.
const char* suffixOf(ExportFormat format);

/// Throws an InputError, and writes nothing, if the format cannot hold the run. `dataset` may be null.
/// `backend` is asked for only by the C header.
void exportRun(const SavedRun& run, const Dataset* dataset, ExportFormat format, const Path& path,
               const std::function<Backend&()>& backend);

/// A run of the design from step 0, with the weights of a safetensors file. Its arrays are matched by the
/// names that an export gives, or else by their shapes in the order of their names. Throws an InputError.
SavedRun importedRun(const Opened& opened, const Path& file);

} // namespace epochscope
