#pragma once

#include "studio/microscope.h"

#include <QWidget>

namespace epochscope::ui {

/// The network with one sample's numbers in its neurons, as far as the microscope has come.
class StepDiagram : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(StepDiagram)

public:
    /// A click on a neuron of the stage's own layer gives its row in the stage's table.
    explicit StepDiagram(std::function<void(std::size_t row)> clicked);

    void display(std::shared_ptr<const studio::Microscope> scope, std::size_t stage, studio::Cell chosen);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// A few neighbouring values of one tensor.
    struct Strip {
        std::size_t tensor = 0;
        std::size_t first = 0;
        std::size_t count = 0; ///< In the whole tensor.
        std::vector<QRectF> boxes;
    };

    [[nodiscard]] std::vector<Strip> layOut() const;
    [[nodiscard]] std::size_t activeTensor() const;
    /// The value, in the active tensor and in the one before it, that the chosen number is about.
    [[nodiscard]] std::pair<std::size_t, std::optional<std::size_t>> focus() const;
    [[nodiscard]] bool hasPassed(studio::Figure figure, std::size_t tensor) const;
    /// A small network grows to fill the room.
    void fitFont();
    void paintBiases(QPainter& painter, const Strip& strip) const;
    void paintLinks(QPainter& painter, const Strip& from, const Strip& to) const;
    void paintStrip(QPainter& painter, const Strip& strip) const;

    std::function<void(std::size_t)> m_clicked;
    std::shared_ptr<const studio::Microscope> m_scope;
    std::size_t m_stage = 0;
    studio::Cell m_chosen;
};

} // namespace epochscope::ui
