#include "studio/examples.h"

#include <QDir>

namespace epochscope::studio {

std::vector<Example> examples() {
    std::vector<Example> all;
    // Files are named like 1-spirals.json, for their order.
    for (const QFileInfo& file : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name)) {
        Example example{file.baseName().section('-', 1), toPath(file.filePath()), {}};
        applyJson(readDesignFile(example.file), example.design);
        all.push_back(std::move(example));
    }
    return all;
}

} // namespace epochscope::studio
