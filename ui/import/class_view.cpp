#include "import/class_view.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"

#include <QPaintEvent>

namespace epochscope::ui {

ClassView::ClassView(const studio::Studio& studio) : m_studio(studio) {
    setAccessibleName(tr("The classes of the images"));
    connect(&studio, &studio::Studio::datasetChanged, this, &ClassView::followDataset);
}

int ClassView::lineHeight() const {
    return fontMetrics().height() * 4 + space::tight;
}

void ClassView::followDataset() {
    constexpr std::size_t mostShown = 40;
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    m_classes.assign(encoding.imageShape.empty() ? 0 : std::max<std::size_t>(encoding.classes.size(), 1), {});
    for (std::uint32_t row = 0; row < dataset.samples->rows && !m_classes.empty(); ++row) {
        Class& found =
            m_classes[encoding.classifies() ? static_cast<std::size_t>(dataset.samples->targets[row]) : 0];
        if (found.count++ < mostShown) {
            found.shown.push_back(row);
        }
    }
    setMinimumHeight(static_cast<int>(m_classes.size()) * lineHeight());
    update();
}

void ClassView::paintEvent(QPaintEvent* event) {
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    const Shape shape = encoding.inputShape();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int nameWidth = fontMetrics().height() * 10;
    const int side = lineHeight() - space::normal;
    const QSizeF size = QSizeF(shape.width, shape.height).scaled(2 * side, side, Qt::KeepAspectRatio);
    for (int line = event->rect().top() / lineHeight();
         line < std::ssize(m_classes) && line * lineHeight() <= event->rect().bottom(); ++line) {
        const QRect words(0, line * lineHeight(), nameWidth - space::normal, side / 2);
        const QString name =
            encoding.classifies() ? className(m_studio.design().data, encoding, line) : tr("All");
        painter.setPen(theme().text);
        painter.setFont(scaledFont(1, QFont::DemiBold));
        painter.drawText(words, Qt::AlignBottom,
                         painter.fontMetrics().elidedText(name, Qt::ElideRight, words.width()));
        painter.setPen(theme().muted);
        painter.setFont(smallFont());
        painter.drawText(words.translated(0, side / 2 + 2), Qt::AlignTop,
                         m_classes[line].count == 1 ? tr("1 image")
                                                    : tr("%1 images").arg(countText(m_classes[line].count)));
        QRectF box(QPointF(nameWidth, words.top()), size);
        for (const std::uint32_t row : m_classes[line].shown) {
            if (const QImage image = sampleImage(*dataset.samples, encoding.imageShape, row);
                !image.isNull() && box.right() <= width()) {
                paintRounded(painter, box, space::tight, image);
            }
            box.translate(size.width() + space::tight, 0);
        }
    }
}

} // namespace epochscope::ui
