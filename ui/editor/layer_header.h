#pragma once

#include "common/widgets.h"
#include "editor/layer_menu.h"
#include "network/network.h"
#include "settings/settings_form.h"

#include <QSpinBox>

namespace epochscope::ui {

/// The controls above a hidden layer's column.
class LayerHeader : public QFrame {
    Q_OBJECT

public:
    LayerHeader();

    /// Among dense layers alone, none needs a title.
    void display(int number, const Layer& layer, bool isTitled, bool hasImages);
    /// After `display`, for a lesson.
    void restrict(bool opensLayers, bool opensActivation);
    /// The width that it needs when narrow.
    [[nodiscard]] int leastWidth() const;
    /// After `restrict`. A narrow header has smaller buttons, and shows × only under the pointer.
    void setNarrow(bool isNarrow);
    void focusSize();
    /// Puts its controls after `previous` in the order of Tab, and returns the last.
    QWidget* followInTabOrder(QWidget* previous);

signals:
    void edited(const epochscope::Layer& layer);
    void moveWanted(int places);
    void copyWanted();
    void insertWanted(epochscope::LayerKind kind);
    void removeWanted();

protected:
    void enterEvent(QEnterEvent*) override { showRemove(true); }
    void leaveEvent(QEvent*) override { showRemove(false); }

private:
    void showRemove(bool isPointedAt);
    void addCommands();
    void showDetails();
    void report();

    Layer m_layer;
    bool m_isNarrow = false;
    QGridLayout* m_grid = new QGridLayout(this);
    QToolButton* m_title = new QToolButton;
    QSpinBox* m_units;
    ChoiceBox* m_activation = new ChoiceBox(choicesOf(Activation{}));
    QToolButton* m_fewer = iconButton("minus", tr("Fewer neurons"), tr("Fewer neurons (Down)"));
    QToolButton* m_more = iconButton("plus", tr("More neurons"), tr("More neurons (Up)"));
    QToolButton* m_remove = iconButton("close", tr("Remove layer"), tr("Remove this layer (Alt+Delete)"));
    LayerMenu* m_insert = new LayerMenu(tr("&Insert after"), this);
    SettingsForm* m_details = nullptr; ///< Made when it is first wanted.
};

} // namespace epochscope::ui
