#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "inside/inside_cards.h"

namespace epochscope::ui {
namespace {

class ProjectionCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(ProjectionCard)

public:
    explicit ProjectionCard(studio::Studio& studio) : ViewCard(studio, View::Projection) {
        m_canvas->setToolTip(
            plainTip(tr("Each dot is a sample, placed by what this layer makes of it, on the plane in which "
                        "the samples are "
                        "most spread out. As the network learns, later layers pull the classes apart.")));
        addLayerChoice([](const Layer& layer, Shape) { return layer.has("units"); }, true,
                       [&studio](std::size_t layer) {
                           studio.changeInterest(
                               [&](studio::Interest& interest) { interest.projectedLayer = layer; });
                       });
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().projection; }

    void paint(QPainter& painter, const QRectF& whole) override {
        const studio::Projection& projection = *insights().projection;
        const Encoding& encoding = m_studio.dataset()->encoding;
        const double line = painter.fontMetrics().height();
        QRectF area = whole.adjusted(0, 0, 0, -line - space::tight);
        paintLabel(painter, {whole.left(), area.bottom() + space::tight, whole.width(), line}, Qt::AlignLeft,
                   projection.explained > 0 ? tr("This plane holds %1 of the layer's variation.")
                                                  .arg(percentText(100 * projection.explained))
                                            : tr("The layer answers the same to every sample."),
                   theme().muted);
        if (encoding.classifies()) {
            area.setRight(area.right() - paintKey(painter, area, encoding));
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(area, space::normal, space::normal);

        QPolygonF points;
        for (const auto& point : projection.points) {
            points << QPointF(point.x, point.y);
        }
        const QRectF range = points.boundingRect().adjusted(-1e-9, -1e-9, 1e-9, 1e-9);
        const Frame frame{range, area.adjusted(space::loose, space::loose, -space::loose, -space::loose)};
        for (const auto& point : projection.points) {
            painter.setBrush(withAlpha(
                encoding.classifies()
                    ? theme().classColor(static_cast<std::size_t>(point.target))
                    : mix(theme().negative, theme().positive, 0.5 + point.target / quantityScale / 2),
                0.8));
            painter.drawEllipse(frame.at(point.x, point.y), 3 * theme().zoom, 3 * theme().zoom);
        }
    }

    /// Returns its width. Classes that share a colour get no key.
    double paintKey(QPainter& painter, const QRectF& area, const Encoding& encoding) const {
        const double line = painter.fontMetrics().height();
        if (encoding.classes.size() > Theme::classColors ||
            static_cast<double>(encoding.classes.size()) * line > area.height()) {
            return 0;
        }
        double width = 0;
        for (std::size_t label = 0; label < encoding.classes.size(); ++label) {
            width = std::clamp<double>(
                painter.fontMetrics().horizontalAdvance(className(m_studio.design().data, encoding, label)),
                width, area.width() / 4);
        }
        for (std::size_t label = 0; label < encoding.classes.size(); ++label) {
            const QRectF row(area.right() - width, area.top() + static_cast<double>(label) * line, width,
                             line);
            paintDot(painter, {row.left() - space::normal, row.center().y()}, space::tight,
                     theme().classColor(label), false);
            paintLabel(painter, row, Qt::AlignLeft, className(m_studio.design().data, encoding, label),
                       theme().muted);
        }
        return width + space::wide;
    }
};

} // namespace

Card* projectionCard(studio::Studio& studio) {
    return new ProjectionCard(studio);
}

} // namespace epochscope::ui
