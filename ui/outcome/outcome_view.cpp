#include "outcome/outcome_view.h"

#include "common/theme.h"

namespace epochscope::ui {

OutcomeView::OutcomeView(studio::Studio& studio)
    : m_dataset(studio.dataset()), m_source(studio.design().data) {
    setFont(smallFont());
    connect(&studio, &studio::Studio::runChanged, this, [this, &studio] {
        if (studio.dataset() == m_dataset &&
            std::exchange(m_pictures, studio.snapshot().pictures) != m_pictures) {
            update();
        }
    });
}

void OutcomeView::takeData(const studio::Studio& studio) {
    m_dataset = studio.dataset();
    m_source = studio.design().data;
    m_pictures = studio.snapshot().pictures;
    update();
}

const studio::Pictures& OutcomeView::pictures() const {
    static const studio::Pictures none;
    return m_pictures ? *m_pictures : none;
}

void OutcomeView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter, pictures());
}

} // namespace epochscope::ui
