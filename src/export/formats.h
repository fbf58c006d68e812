#pragma once

#include "engine/backend.h"
#include "export/portable_model.h"
#include "samples/dataset.h"

namespace epochscope {

std::string onnxOf(const PortableModel& model);
/// The backend works out the answers of its self-test.
std::string cHeaderOf(const PortableModel& model, Backend& backend);
/// Each file's content by its name. Without a dataset there are no samples to train on.
std::map<std::string, std::string> pytorchFilesOf(const PortableModel& model, const Dataset* dataset);
/// Under this key of its metadata, it holds the model's description.
constexpr const char* descriptionKey = "epochscope";
std::string safetensorsOf(const PortableModel& model);

/// A file of resources/export.
std::string exportTemplate(const std::string& name);

} // namespace epochscope
