#pragma once

#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

/// A line for each class of images: its name, its count and some of them as the network sees them.
class ClassView : public QWidget {
    Q_OBJECT

public:
    explicit ClassView(const studio::Studio& studio);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Class {
        std::size_t count = 0;
        Rows shown;
    };

    void followDataset();
    [[nodiscard]] int lineHeight() const;

    const studio::Studio& m_studio;
    std::vector<Class> m_classes; ///< Images with quantities as targets make one.
};

} // namespace epochscope::ui
