#pragma once

#include "common/widgets.h"
#include "network/network.h"

#include <QSpinBox>

namespace epochscope::ui {

/// The controls above a hidden layer's column.
class LayerHeader : public QFrame {
    Q_OBJECT

public:
    LayerHeader();

    void display(int number, const Layer& layer);
    void focusSize() { m_units->setFocus(); }

signals:
    void edited(const epochscope::Layer& layer);
    void moveWanted(int places);
    void copyWanted();
    void removeWanted();

private:
    void addCommands();
    void report();

    QSpinBox* m_units;
    ChoiceBox* m_activation = new ChoiceBox(choicesOf(Activation{}));
};

} // namespace epochscope::ui
