#pragma once

#include <QAbstractButton>

#include <functional>

namespace epochscope::ui {

/// A large button with a picture, a title and a sentence.
class GalleryTile : public QAbstractButton {
public:
    using Painting = std::function<void(QPainter&, const QRectF&)>;

    GalleryTile(const QString& title, const QString& about);

    void setPainting(Painting painting);
    /// A few words in the picture's corner.
    void setBadge(const QString& badge);
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int textHeight() const;

    Painting m_painting;
    QString m_badge;
};

} // namespace epochscope::ui
