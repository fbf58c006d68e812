// libFuzzer's way into each parser. FUZZ_TARGET names one. A refusal is fine; a crash is not.
#include "export/safetensors.h"
#include "readers/csv_table.h"
#include "readers/fann.h"
#include "readers/raw_data.h"
#include "samples/dataset.h"

#include <QFile>
#include <QTemporaryDir>
#include <zip.h>

namespace epochscope {
namespace {

Path fileWith(const char* name, std::string_view bytes) {
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    file.open(QIODevice::WriteOnly);
    file.write(QByteArrayView(bytes).toByteArray());
    return file.filesystemFileName();
}

/// Checksums would stop any change to a packed file, so the parts are cut from the input at form feeds.
Path zipWith(std::initializer_list<const char*> parts, std::string_view bytes) {
    Path file = fileWith("book.zip", "");
    zip_t* archive = zip_open(file.c_str(), ZIP_TRUNCATE, nullptr);
    for (const char* part : parts) {
        const std::string_view content = bytes.substr(0, bytes.find('\f'));
        bytes.remove_prefix(std::min(content.size() + 1, bytes.size()));
        zip_set_file_compression(
            archive,
            zip_file_add(archive, part, zip_source_buffer(archive, content.data(), content.size(), 0), 0),
            ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    return file;
}

void readAs(std::string_view target, std::string_view bytes) {
    const Request request{.settings = {}, .targets = Targets::Skipped};
    if (target == "table") {
        prepareDataset(parseTable(viewOf(decodeText(QByteArrayView(bytes).toByteArray())), request.progress),
                       {});
    } else if (target == "fann") {
        parseFann(bytes);
    } else if (target == "xlsx") {
        readData(zipWith({"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml",
                          "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"},
                         bytes),
                 request);
    } else if (target == "ods") {
        readData(zipWith({"content.xml"}, bytes), request);
    } else if (target == "safetensors") {
        readSafetensors(fileWith("weights", bytes));
    } else if (target == "cifar") {
        readData(fileWith("train.bin", bytes), request);
    } else if (target == "npy" || target == "idx") {
        readData(fileWith("array", (target == "npy" ? "\x93NUMPY" : std::string(2, '\0')).append(bytes)),
                 request);
    } else {
        throw std::invalid_argument(
            "FUZZ_TARGET must be table, fann, xlsx, ods, cifar, npy, idx or safetensors.");
    }
}

} // namespace
} // namespace epochscope

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        epochscope::readAs(qgetenv("FUZZ_TARGET").toStdString(), {data, size});
    } catch (const epochscope::InputError&) {
        return 0;
    }
    return 0;
}
