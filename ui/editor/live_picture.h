#pragma once

#include "editor/network_picture.h"

#include <QCoreApplication>

namespace epochscope::ui {

/// The network's picture under the pointer or the arrow keys: a neuron grows, a weight shows its value,
/// a click opens them for editing, and an input feature switches on or off.
class LivePicture : public NetworkPicture {
    Q_DECLARE_TR_FUNCTIONS(LivePicture)

public:
    explicit LivePicture(studio::Studio& studio);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// A neuron or, with `input`, the weight that leads to it. Column 0 has the inputs.
    struct Spot {
        std::size_t column = 0;
        std::size_t index = 0;
        std::optional<std::size_t> input = {};

        bool operator==(const Spot&) const = default;
    };

    [[nodiscard]] std::vector<QRectF> boxesOf(std::size_t column) const;
    [[nodiscard]] bool exists(const Spot& spot) const;
    [[nodiscard]] std::optional<Spot> spotAt(QPointF place) const;
    [[nodiscard]] QString nameOf(std::size_t column, std::size_t index) const;
    [[nodiscard]] bool canUse(const Spot& spot) const;
    void point(std::optional<Spot> spot);
    void use(const Spot& spot);
    void toggle(Term term);
    void paintEnlarged(QPainter& painter, const Spot& spot) const;
    void paintWeightValue(QPainter& painter, const Spot& spot) const;

    std::optional<Spot> m_spot;
    QPointF m_pressed;
};

} // namespace epochscope::ui
