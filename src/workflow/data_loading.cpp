#include "workflow/data_loading.h"

#include "readers/csv_table.h"
#include "readers/idx.h"
#include "samples/generators.h"

#include <QDir>
#include <QStandardPaths>

#include <variant>

namespace epochscope {
namespace {

using RawData = std::variant<Table, Images>;

RawData readFile(const Path& file, const DataSource& source, Targets targets, const Progress& progress) {
    if (!aboutFile(file, [&] { return expectContent(file), isIdx(file); })) {
        return aboutFile(file, [&] { return parseTable(readTextFile(file, maxTableBytes), progress); });
    }
    Images images = readIdxImages(file, targets, progress);
    if (source.imageSize != 0 && images.shape != std::vector{source.imageSize, source.imageSize}) {
        aboutFile(file, [&] { resizeImages(images, source.imageSize); });
    }
    return images;
}

Dataset prepare(RawData raw, DataSource& source, bool chooseValidation) {
    const Table* table = std::get_if<Table>(&raw);
    if (chooseValidation) {
        constexpr std::uint32_t plentyOfRows = 20'000;
        source.validation =
            (table != nullptr ? table->rows() : std::get<Images>(raw).pixels.rows) >= plentyOfRows ? 0.1
                                                                                                   : 0.2;
    }
    if (table != nullptr) {
        return prepareDataset(*table, source, source.targets);
    }
    if (!source.targets.empty()) {
        throw InputError("Images have no columns to choose a target from: their labels are the target. Leave "
                         "the target out.",
                         "targets");
    }
    return prepareDataset(std::get<Images>(std::move(raw)), source);
}

bool isFolder(const Path& path) {
    return QFileInfo(qString(path)).isDir();
}

} // namespace

Dataset loadDataset(DataSource& source, const Progress& progress, bool chooseValidation) {
    validateSettings<DataSettings>(source);
    Path test = source.test;
    Dataset dataset;
    if (isGenerated(source.source)) {
        dataset = prepare(generateTable(source), source, chooseValidation);
    } else {
        Path file = source.source == Source::FashionMnist ? fashionMnistFolder() : source.file;
        if (file.empty()) {
            throw InputError(
                "The design names no data. Give \"data\" a \"file\", or a \"source\" such as \"spirals\".",
                "source");
        }
        if (isFolder(file)) {
            const IdxFolder found = findIdxFiles(file);
            file = found.training;
            test = test.empty() ? found.test.value_or(Path()) : test;
        }
        RawData raw = readFile(file, source, Targets::Wanted, progress);
        dataset = aboutFile(file, [&] { return prepare(std::move(raw), source, chooseValidation); });
    }
    if (!test.empty()) {
        dataset.test = std::make_shared<Samples>(
            loadSamples(test, source, dataset.encoding, Targets::Wanted, [&](double) { progress(1); }));
    }
    return dataset;
}

Samples loadSamples(const Path& data, const DataSource& trainedOn, const Encoding& encoding, Targets targets,
                    const Progress& progress) {
    Path file = data;
    if (isFolder(data)) {
        const IdxFolder found = findIdxFiles(data);
        file = found.test.value_or(found.training);
    }
    RawData raw = readFile(file, trainedOn, targets, progress);
    return aboutFile(file, [&] {
        return std::visit([&](auto& content) { return encode(std::move(content), encoding, targets); }, raw);
    });
}

Path fashionMnistFolder() {
    const QString folder = QStandardPaths::locate(QStandardPaths::GenericDataLocation,
                                                  "datasets/fashion-mnist", QStandardPaths::LocateDirectory);
    if (folder.isEmpty()) {
        throw InputError(
            "Fashion-MNIST is not installed. Install the package dataset-fashion-mnist, or put its four "
            "files in " +
                QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() +
                "/datasets/fashion-mnist.",
            "source");
    }
    return toPath(folder);
}

std::string dataName(const DataSource& source) {
    if (source.source != Source::File) {
        return describe(source.source).name;
    }
    Path name = toPath(QDir::cleanPath(qString(absolute(source.file)))).filename();
    if (!isFolder(source.file)) {
        name = (name.extension() == ".gz" ? name.stem() : name).stem();
    }
    return pathText(name);
}

} // namespace epochscope
