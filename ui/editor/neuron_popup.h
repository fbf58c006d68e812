#pragma once

#include "studio/studio.h"

#include <QCoreApplication>
#include <QFrame>

namespace epochscope::ui {

/// One neuron's weights to set by hand, and the switches for it and its layer. It closes and deletes
/// itself at a click elsewhere.
class NeuronPopup : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(NeuronPopup)

public:
    /// `input` is the weight to start at.
    NeuronPopup(studio::Studio& studio, Neuron neuron, const QString& title,
                const std::function<QString(std::size_t)>& nameOfInput, std::size_t input, QWidget* parent);

    /// Beside a place on the screen, and wholly on it.
    void showAt(QPoint place);

private:
    QWidget* addWeight(const QString& name, std::size_t row);
    void addSwitches();
    [[nodiscard]] const studio::LayerPicture* picture() const;

    studio::Studio& m_studio;
    Neuron m_neuron;
};

} // namespace epochscope::ui
