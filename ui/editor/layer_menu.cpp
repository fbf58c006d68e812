#include "editor/layer_menu.h"

#include "common/widgets.h"
#include "studio/layer_outline.h"

namespace epochscope::ui {

LayerMenu::LayerMenu(const QString& title, QWidget* parent) : QMenu(title, parent) {
    setToolTipsVisible(true);
    for (const Choice& choice : choicesOf(LayerKind{})) {
        const auto kind = static_cast<LayerKind>(actions().size());
        QAction* action = addAction(translated(choice.label), this, [this, kind] { emit chosen(kind); });
        action->setObjectName(choice.name);
        action->setToolTip(plainTip(translated(choice.help)));
    }
}

void LayerMenu::setHasImages(bool hasImages) {
    for (int kind = 0; kind < actions().size(); ++kind) {
        actions().at(kind)->setEnabled(hasImages || !studio::needsImage(static_cast<LayerKind>(kind)));
    }
}

} // namespace epochscope::ui
