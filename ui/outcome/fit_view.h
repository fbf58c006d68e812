#pragma once

#include "outcome/outcome_view.h"

namespace epochscope::ui {

/// For regression on many inputs: each sample's predicted value over its actual one.
class FitView : public OutcomeView {
    Q_OBJECT

public:
    explicit FitView(studio::Studio& studio);

protected:
    void paint(QPainter& painter, const studio::Pictures& pictures) override;

private:
    QRectF m_range;
};

} // namespace epochscope::ui
