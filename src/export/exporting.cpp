#include "export/exporting.h"

#include "export/formats.h"
#include "export/safetensors.h"

#include <QDir>
#include <QTemporaryDir>

namespace epochscope {
namespace {

/// A new folder comes whole or not at all. What an earlier export left may have been edited, or be another
/// model's data.
void writeFolder(const Path& folder, const std::map<std::string, std::string>& files) {
    const QFileInfo place(QDir::cleanPath(QFileInfo(qString(folder)).absoluteFilePath()));
    if (place.exists() && !(place.isDir() && is_empty(folder))) {
        throw InputError(
            pathText(folder) +
            ": A PyTorch export is a folder, and this would write over other work. Name a new folder.");
    }
    const auto fill = [&](const Path& empty) {
        for (const auto& [name, content] : files) {
            writeFile(empty / name, content);
        }
    };
    if (place.exists()) {
        // Someone's shell may be in it, so it is not replaced.
        fill(folder);
        return;
    }
    QDir().mkpath(place.path());
    QTemporaryDir draft(place.filePath() + "-XXXXXX");
    std::error_code failure;
    if (draft.isValid()) {
        // The draft itself is for its owner alone. A folder inside it gets the usual permissions.
        const Path made = toPath(draft.path()) / "export";
        create_directory(made, failure);
        fill(made);
        rename(made, toPath(place.filePath()), failure);
    }
    if (!draft.isValid() || failure) {
        throw std::runtime_error(pathText(folder) + ": The folder cannot be made there. Name another.");
    }
}

} // namespace

Choices choicesOf(ExportFormat) {
    static constexpr std::array<Choice, 4> choices{{
        {"onnx", "ONNX", "For onnxruntime and most other runtimes."},
        {"c", "C header", "One C99 file for a microcontroller."},
        {"pytorch", "PyTorch", "A folder with the model, its samples, and a script that trains on."},
        {"safetensors", "safetensors", "The weights, as PyTorch lays them out."},
    }};
    return choices;
}

const char* suffixOf(ExportFormat format) {
    return std::array{"onnx", "h", "", "safetensors"}.at(static_cast<std::size_t>(format));
}

std::string exportTemplate(const std::string& name) {
    return readTextFile(":/export/" + name, 1U << 20U);
}

std::string safetensorsOf(const PortableModel& model) {
    SafetensorsWriter writer;
    for (const auto& arrays : model.arrays) {
        for (const NamedArray& array : arrays) {
            writer.add(array.name, array.shape, model.valuesOf(array));
        }
    }
    return writer.finish({{descriptionKey, jsonText(model.description())}});
}

void exportRun(const SavedRun& run, const Dataset* dataset, ExportFormat format, const Path& path,
               const std::function<Backend&()>& backend) {
    expectHarmless(path, run.design);
    const PortableModel model(run, describe(format).name);
    if (format == ExportFormat::Pytorch) {
        writeFolder(path, pytorchFilesOf(model, dataset));
    } else if (format == ExportFormat::C) {
        writeFile(path, cHeaderOf(model, backend()));
    } else {
        writeFile(path, format == ExportFormat::Onnx ? onnxOf(model) : safetensorsOf(model));
    }
}

} // namespace epochscope
