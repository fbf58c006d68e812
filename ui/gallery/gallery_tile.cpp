#include "gallery/gallery_tile.h"

#include "common/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace epochscope::ui {

GalleryTile::GalleryTile(const QString& title, const QString& about) {
    setText(title);
    setAccessibleDescription(about);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GalleryTile::setPainting(Painting painting) {
    m_painting = std::move(painting);
    update();
}

void GalleryTile::setBadge(const QString& badge) {
    m_badge = badge;
    update();
}

int GalleryTile::textHeight() const {
    return fontMetrics().height() * 4 + space::loose + space::normal;
}

QSize GalleryTile::minimumSizeHint() const {
    return {fontMetrics().height() * 11, textHeight() + fontMetrics().height() * 6};
}

void GalleryTile::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool isLit = underMouse() || (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange));
    painter.setPen(QPen(isLit ? theme().accent : theme().border, isLit ? 2 : 1));
    painter.setBrush(theme().card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), space::loose, space::loose);

    const QRectF picture =
        QRectF(rect()).adjusted(space::normal, space::normal, -space::normal, -textHeight());
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().field);
    painter.drawRoundedRect(picture, space::normal, space::normal);
    if (m_painting) {
        painter.save();
        painter.setClipRect(picture);
        m_painting(painter, picture.adjusted(space::tight, space::tight, -space::tight, -space::tight));
        painter.restore();
    }

    if (!m_badge.isEmpty()) {
        QRectF box(0, 0, fontMetrics().horizontalAdvance(m_badge) + space::loose,
                   fontMetrics().height() + space::tight);
        box.moveTopRight(picture.topRight() + QPointF(-space::tight, space::tight));
        painter.setBrush(theme().accent);
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2);
        painter.setPen(theme().onAccent);
        painter.drawText(box, Qt::AlignCenter, m_badge);
    }

    const QRectF words(picture.left() + space::normal, picture.bottom() + space::normal,
                       picture.width() - 2 * space::normal, textHeight());
    painter.setPen(theme().text);
    painter.setFont(scaledFont(1.08, QFont::DemiBold));
    painter.drawText(words, Qt::AlignTop, text());
    const int below = painter.fontMetrics().height() + 2;
    painter.setPen(theme().muted);
    painter.setFont(scaledFont(0.92));
    painter.drawText(words.translated(0, below), Qt::TextWordWrap, accessibleDescription());
}

void GalleryTile::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        click();
    } else {
        QAbstractButton::keyPressEvent(event);
    }
}

} // namespace epochscope::ui
