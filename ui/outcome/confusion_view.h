#pragma once

#include "outcome/outcome_view.h"

namespace epochscope::ui {

/// A row for each true class and a column for each predicted one.
class ConfusionView : public OutcomeView {
    Q_OBJECT

public:
    using OutcomeView::OutcomeView;

protected:
    void paint(QPainter& painter, const studio::Pictures& pictures) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] std::size_t classes() const { return dataset().encoding.classes.size(); }
    [[nodiscard]] double share(std::size_t truth, std::size_t answer) const;
    void layOut();
    void paintNames(QPainter& painter) const;
    void paintCells(QPainter& painter, const std::vector<std::uint32_t>& counts) const;

    QRectF m_grid;
    QSizeF m_cell;
    int m_nameWidth = 0;
    bool m_namesAreSlanted = false;
};

} // namespace epochscope::ui
