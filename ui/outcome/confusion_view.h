#pragma once

#include "outcome/outcome_view.h"

namespace epochscope::ui {

/// A row for each true class and a column for each predicted one. A cell opens its samples.
class ConfusionView : public OutcomeView {
    Q_OBJECT

public:
    using Source = std::function<std::shared_ptr<const Confusion>(const studio::Snapshot&)>;
    ConfusionView(studio::Studio& studio, const Source& source);

protected:
    void paint(QPainter& painter, const studio::Pictures& pictures) override;
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] std::size_t classes() const { return dataset().encoding.classes.size(); }
    [[nodiscard]] double share(std::size_t truth, std::size_t answer) const;
    [[nodiscard]] std::optional<QPoint> cellAt(QPoint position) const;
    void openCell();
    void layOut();
    void paintNames(QPainter& painter) const;
    void paintCells(QPainter& painter, const std::vector<std::uint32_t>& counts) const;

    studio::Studio& m_studio;
    std::shared_ptr<const Confusion> m_confusion;
    QPoint m_chosen; ///< The answer across, and the truth down.
    QRectF m_grid;
    QSizeF m_cell;
    int m_nameWidth = 0;
    bool m_namesAreSlanted = false;
};

} // namespace epochscope::ui
