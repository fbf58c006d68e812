#include "workflow/data_loading.h"

#include "readers/csv_table.h"
#include "samples/aircraft.h"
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

/// What goes without saying for a generated source.
DataSettings withOwnRules(DataSettings settings) {
    if (settings.source == Source::Aircraft && settings.groups.empty()) {
        settings.groups = {"layout"};
        settings.columns.try_emplace("layout", ColumnChoice{Role::Ignored});
    }
    if (settings.source == Source::Airframes && settings.task == Task::Automatic) {
        settings.task = Task::Replicate;
    }
    return settings;
}

Dataset prepare(RawData raw, DataSource& source, bool chooseValidation) {
    if (isDrawn(source.source) && (source.folds > 0 || source.task == Task::Replicate)) {
        throw InputError(
            "Painted points cannot be replicated or cut into folds. Use generated points or a table.",
            "folds");
    }
    if (isDrawn(source.source)) {
        return prepareDrawn(source);
    }
    const Table* table = std::get_if<Table>(&raw);
    if (chooseValidation) {
        const std::uint32_t plentyOfRows = isGenerated(source.source) ? 20'000 : 200;
        const std::uint32_t rows = table != nullptr ? table->rows() : std::get<Images>(raw).pixels.rows;
        source.validation = rows >= plentyOfRows ? 0.1 : 0.2;
    }
    return table != nullptr ? prepareDataset(*table, withOwnRules(source))
                            : prepareDataset(std::get<Images>(std::move(raw)), source);
}

bool isFolder(const Path& path) {
    return QFileInfo(qString(path)).isDir();
}

} // namespace

Found readSource(const DataSource& source, const Progress& progress) {
    validateSettings<DataSettings>(source);
    if (isStoredApart(source.source)) {
        return readData(pathOf(source),
                        {.settings = source,
                         .targets = source.task == Task::Replicate ? Targets::Skipped : Targets::Wanted,
                         .progress = progress});
    }
    if (source.source == Source::Shapes) {
        return {generateShapes(source)};
    }
    if (source.source == Source::Aircraft || source.source == Source::Airframes) {
        return {source.source == Source::Aircraft ? generateAircraft(source) : generateAirframes(source)};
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
    Request request{trainedOn,
                    encoding.replicates ? Targets::Skipped : targets,
                    true,
                    encoding.imageShape,
                    encoding.imageShape.empty(),
                    progress};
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

QString className(const DataSource& source, const Encoding& encoding, std::size_t label) {
    static const QStringList clothes{QObject::tr("T-shirt"), QObject::tr("Trouser"), QObject::tr("Pullover"),
                                     QObject::tr("Dress"),   QObject::tr("Coat"),    QObject::tr("Sandal"),
                                     QObject::tr("Shirt"),   QObject::tr("Sneaker"), QObject::tr("Bag"),
                                     QObject::tr("Boot")};
    const bool isFashion =
        source.source == Source::FashionMnist && std::ssize(encoding.classes) == clothes.size();
    return isFashion ? clothes[static_cast<qsizetype>(label)]
                     : QString::fromStdString(encoding.classes[label]).simplified();
}

std::vector<std::string> classNames(const DataSource& source, const Encoding& encoding) {
    std::vector<std::string> names(encoding.classes.size());
    for (std::size_t label = 0; label < names.size(); ++label) {
        names[label] = className(source, encoding, label).toStdString();
    }
    return names;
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
