#include "window/export_menu.h"

#include "common/file_dialogs.h"
#include "common/widgets.h"
#include "studio/experiments.h"

namespace epochscope::ui {

QMenu* exportMenu(studio::Studio& studio, QWidget* parent) {
    auto* menu = new QMenu(QObject::tr("E&xport the model"), parent);
    menu->setToolTipsVisible(true);
    for (std::size_t i = 0; i < choicesOf(ExportFormat{}).size(); ++i) {
        const auto format = static_cast<ExportFormat>(i);
        const QString label = translated(describe(format).label);
        QAction* action = menu->addAction(label + "…", parent, [=, &studio] {
            const QString path =
                askSaveFile(parent, QObject::tr("Export as %1").arg(label),
                            QString::fromStdString(studio.design().title), suffixOf(format), label);
            if (!path.isEmpty()) {
                studio.experiments().exportRun(format, toPath(path));
            }
        });
        action->setToolTip(translated(describe(format).help));
    }
    return menu;
}

} // namespace epochscope::ui
