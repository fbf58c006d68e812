#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

#include <QCoreApplication>
#include <QPainter>

namespace epochscope::ui {

/// A button that saves `card` as PNG or SVG.
QToolButton* saveButton(studio::Studio& studio, Card& card);

/// A widget that a function paints, in the small font.
class Canvas : public QWidget {
public:
    explicit Canvas(std::function<void(QPainter&, const QRectF&)> painting);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<void(QPainter&, const QRectF&)> m_painting;
};

/// A card with one picture of the run, which is painted again only when there is news of it.
class ViewCard : public Card {
public:
    ViewCard(studio::Studio& studio, View view);

protected:
    using Shape = epochscope::Shape; // A frame has one of its own.

    /// What it draws from. Null while there is nothing of this run.
    [[nodiscard]] virtual std::shared_ptr<const void> subject() const = 0;
    /// Called only if there is a subject.
    virtual void paint(QPainter& painter, const QRectF& area) = 0;

    [[nodiscard]] const studio::Insights& insights() const { return m_studio.snapshot().insights; }
    /// "Layer 2", or "Output".
    [[nodiscard]] QString nameOfLayer(std::size_t layer) const;

    /// Adds a choice of the layers that pass `test`. It starts at the first, or at the last hidden one.
    void addLayerChoice(const std::function<bool(const Layer&, Shape)>& test, bool startsAtTheEnd,
                        const std::function<void(std::size_t)>& chosen);
    /// Another window may have looked at something else meanwhile.
    void showEvent(QShowEvent* event) override;
    void addToHeader(QWidget* widget) { header().insertWidget(header().count() - 1, widget); }

    studio::Studio& m_studio;
    Canvas* m_canvas;

private:
    std::shared_ptr<const void> m_shown;
    std::function<void()> m_reportLayer = [] {};
};

/// In the colours of the theme.
void paintThemed(QPainter& painter, const QRectF& area, std::span<const Plot> plots);
/// A sentence in the middle of an area that has nothing else to show.
void paintRemark(QPainter& painter, const QRectF& area, const QString& text);
/// One line, shortened to fit.
void paintLabel(QPainter& painter, const QRectF& area, int alignment, const QString& text,
                const QColor& color);
/// Takes a strip off the top of `area`.
QRectF takeTop(QRectF& area, double height);

/// The largest boxes of these proportions that fit in rows into `area`, with `caption` free below each.
std::vector<QRectF> tilesIn(const QRectF& area, std::size_t count, QSizeF proportions, double caption = 0);
/// As many as stay large enough to see, blue and orange, each on its own scale.
void paintMaps(QPainter& painter, const QRectF& area, const std::vector<studio::Map>& maps);

} // namespace epochscope::ui
