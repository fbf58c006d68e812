#pragma once

#include "network/layer.h"

#include <QMenu>

namespace epochscope::ui {

/// Offers every kind of layer, and says what each is for.
class LayerMenu : public QMenu {
    Q_OBJECT

public:
    LayerMenu(const QString& title, QWidget* parent);

    /// Without images, the kinds that need one are greyed out.
    void setHasImages(bool hasImages);

signals:
    void chosen(epochscope::LayerKind kind);
};

} // namespace epochscope::ui
