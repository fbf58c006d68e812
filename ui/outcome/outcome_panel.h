#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

namespace epochscope::ui {

/// What the network does now, in the picture that suits the data.
class OutcomePanel : public Card {
    Q_OBJECT

public:
    explicit OutcomePanel(studio::Studio& studio);

private:
    void chooseView();
    QWidget* createPlane();

    studio::Studio& m_studio;
    ElidedLabel* m_subtitle = new ElidedLabel("muted");
    QToolButton* m_flat;
    QWidget* m_view = nullptr;
};

} // namespace epochscope::ui
