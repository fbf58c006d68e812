#pragma once

#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

/// Training images, each beside a few of the forms in which the network gets to see it.
class AugmentationPreview : public QWidget {
    Q_OBJECT

public:
    explicit AugmentationPreview(const studio::Studio& studio);

    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const studio::Studio& m_studio;
};

} // namespace epochscope::ui
