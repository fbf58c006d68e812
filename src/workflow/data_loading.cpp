#include "workflow/data_loading.h"

#include "readers/csv_table.h"
#include "samples/drawn.h"
#include "samples/generators.h"

#include <QDir>
#include <QStandardPaths>

namespace epochscope {
namespace {

Path pathOf(const DataSource& source) {
    Path file = source.source == Source::FashionMnist ? fashionMnistFolder() : source.file;
    if (file.empty()) {
        throw InputError(
            "The design names no data. Give \"data\" a \"file\", or a \"source\" such as \"spirals\".",
            "source");
    }
    return file;
}

Dataset prepare(RawData raw, DataSource& source, bool chooseValidation) {
    if (isDrawn(source.source)) {
        return prepareDrawn(source);
    }
    const Table* table = std::get_if<Table>(&raw);
    if (chooseValidation) {
        const std::uint32_t plentyOfRows = isGenerated(source.source) ? 20'000 : 200;
        const std::uint32_t rows = table != nullptr ? table->rows() : std::get<Images>(raw).pixels.rows;
        source.validation = rows >= plentyOfRows ? 0.1 : 0.2;
    }
    return table != nullptr ? prepareDataset(*table, source)
                            : prepareDataset(std::get<Images>(std::move(raw)), source);
}

bool isFolder(const Path& path) {
    return QFileInfo(qString(path)).isDir();
}

} // namespace

Found readSource(const DataSource& source, const Progress& progress) {
    validateSettings<DataSettings>(source);
    if (isStoredApart(source.source)) {
        return readData(pathOf(source), {.settings = source, .progress = progress});
    }
    if (source.source == Source::Shapes) {
        return {generateShapes(source)};
    }
    if (source.source == Source::Table) {
        return {parseTable(source.table, progress)};
    }
    return {isDrawn(source.source) ? drawnTable(source) : generateTable(source)};
}

Dataset loadDataset(DataSource& source, const Progress& progress, bool chooseValidation) {
    Found found = readSource(source, progress);
    const auto prepared = [&] { return prepare(std::move(found.data), source, chooseValidation); };
    Dataset dataset = isStoredApart(source.source) ? aboutFile(pathOf(source), prepared) : prepared();
    if (!source.test.empty() || found.hasTest) {
        const Path file = source.test.empty() ? pathOf(source) : source.test;
        Encoded test = loadSamples(file, source, dataset.encoding, Targets::Wanted, progress);
        dataset.test = std::make_shared<Samples>(std::move(test.samples));
        for (const std::string& remark : test.remarks) {
            dataset.notes.push_back("Test set: " + remark);
        }
    }
    return dataset;
}

Encoded loadSamples(const Path& data, const DataSource& trainedOn, const Encoding& encoding, Targets targets,
                    const Progress& progress) {
    Request request{trainedOn, targets, true, encoding.imageShape, encoding.imageShape.empty(), progress};
    request.settings.sheet = data == trainedOn.file ? trainedOn.sheet : 1;
    Found found = readData(data, request);
    return aboutFile(data, [&] {
        return std::visit([&](auto& content) { return encode(std::move(content), encoding, targets); },
                          found.data);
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
