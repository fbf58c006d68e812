#include "readers/raw_data.h"

#include "readers/cifar.h"
#include "readers/csv_table.h"
#include "readers/fann.h"
#include "readers/idx.h"
#include "readers/image_decoding.h"
#include "readers/image_sets.h"
#include "readers/numpy.h"
#include "readers/numpy_array.h"
#include "readers/spreadsheets.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace epochscope {
namespace {

Table tableIn(QByteArray bytes, const Request& request) {
    const QByteArray text = decodeText(std::move(bytes));
    auto fann = parseFann(viewOf(text));
    return fann ? std::move(*fann) : parseTable(viewOf(text), request.progress);
}

Found readZip(const Path& file, const Request& request) {
    const ZipArchive archive(file);
    const unsigned sheet = request.settings.sheet;
    if (archive.contains("xl/workbook.xml")) {
        return {parseSheet(readXlsx(archive, sheet, request.progress).text(), request.progress)};
    }
    if (archive.contains("content.xml")) {
        return {parseSheet(readOds(archive, sheet, request.progress).text(), request.progress)};
    }
    if (!archive.names().isEmpty() && archive.names().front().endsWith(".npy")) {
        return readNpz(archive, request);
    }
    const QStringList shown = archive.names().filter(QRegularExpression("^(?!__MACOSX/).*[^/]$"));
    if (shown.size() == 1) {
        return {tableIn(archive.read(shown[0], maxTableBytes), request)};
    }
    return readImageZip(archive, file, request);
}

Found readFile(const Path& file, const Request& request) {
    const std::string start = readStart(file, 8);
    if (start.starts_with("PK\3\4")) {
        return readZip(file, request);
    }
    if (start.starts_with("\xd0\xcf\x11\xe0")) {
        return {parseSheet(readXls(file, request.settings.sheet).text(), request.progress)};
    }
    if (start.starts_with(NumpyArray::magic)) {
        return readNpy(file, request);
    }
    if (start.starts_with("\x80") && start.size() > 1 && start[1] >= 2 && start[1] <= 5) {
        throw InputError("This is a Python pickle, which only Python can read. Save the data as CSV or npz, "
                         "or for CIFAR download the binary edition.");
    }
    if (auto image = readImageFile(file, request)) {
        return {std::move(*image)};
    }
    return {tableIn(readBytes(file, maxTableBytes), request)};
}

Found readAsItIs(const Path& source, const Request& request) {
    const bool isFolder = QFileInfo(qString(source)).isDir();
    if (!isFolder) {
        aboutFile(source, [&] { expectContent(source); });
    }
    if (auto cifar = readCifar(source, request)) {
        return std::move(*cifar);
    }
    if (const auto idx = isFolder ? findIdxFiles(source)
                                  : (aboutFile(source, [&] { return isIdx(source); })
                                         ? std::optional(IdxFolder{source, {}})
                                         : std::nullopt)) {
        const Path file = request.wantsTest ? idx->test.value_or(idx->training) : idx->training;
        return {readIdxImages(file, request.targets, request.progress), idx->test.has_value()};
    }
    return aboutFile(source, [&] {
        Found found = isFolder ? readImageFolder(source, request) : readFile(source, request);
        const Table* table = request.wantsTable ? nullptr : std::get_if<Table>(&found.data);
        if (auto listed = table != nullptr ? readListedImages(*table, source, request) : std::nullopt) {
            found.data = std::move(*listed);
        }
        return found;
    });
}

/// Image files were decoded to their shape. Arrays get it here.
void bringToShape(Images& images, const DataSettings& settings) {
    if (!images.files.empty() || (settings.imageSize == 0 && settings.colour == Colour::Automatic)) {
        return;
    }
    const QSize size(static_cast<int>(images.shape.at(images.shape.size() > 1 ? 1 : 0)),
                     static_cast<int>(images.shape[0]));
    const auto shape =
        shapeFor(size,
                 settings.imageSize > 0 ? settings.imageSize
                                        : static_cast<unsigned>(std::max(size.width(), size.height())),
                 images.shape.size() == 3 && settings.colour != Colour::Grey);
    if (shape != images.shape) {
        reshapeImages(images, shape, settings.imageSize > 0 ? "image-size" : "colour");
    }
}

} // namespace

Found readData(const Path& source, const Request& request) {
    Found found = readAsItIs(source, request);
    if (auto* images = std::get_if<Images>(&found.data)) {
        aboutFile(source, [&] { bringToShape(*images, request.settings); });
    }
    return found;
}

} // namespace epochscope
