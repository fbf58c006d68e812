#include "studio/examples.h"

#include <QDir>

namespace epochscope::studio {

std::vector<Example> examples(const QString& shelf) {
    std::vector<Example> all;
    // Files are named like 1-spirals.json, for their order.
    auto files = QDir(":/" + shelf).entryInfoList(QDir::Files);
    std::ranges::sort(files, {},
                      [](const QFileInfo& file) { return file.baseName().section('-', 0, 0).toInt(); });
    for (const QFileInfo& file : files) {
        Example example{file.baseName().section('-', 1), toPath(file.filePath()), {}};
        applyJson(readDesignFile(example.file), example.design);
        all.push_back(std::move(example));
    }
    return all;
}

} // namespace epochscope::studio
