#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "inside/inside_cards.h"

namespace epochscope::ui {
namespace {

/// A row for each layer: its gradient's size on a logarithmic scale, and its idle neurons.
class HealthCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(HealthCard)

public:
    explicit HealthCard(studio::Studio& studio) : ViewCard(studio, View::Health) {
        m_canvas->setToolTip(plainTip(tr("Left: the typical size of a weight's gradient in the next batch; "
                                         "each line is ten times the last. "
                                         "Right: a dead neuron answers no sample, and a saturated one is "
                                         "stuck on a flat end of its activation. "
                                         "Neither learns much.")));
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().censuses; }

    void paint(QPainter& painter, const QRectF& whole) override {
        const auto& layers = insights().censuses->back().layers;
        const double line = painter.fontMetrics().height();
        QRectF area = whole;
        const double names = painter.fontMetrics().horizontalAdvance(tr("Layer %1").arg(88)) + space::tight;
        const double idle = std::max((area.width() - names) * 0.36, 6.5 * line);
        const auto barOf = [&](const QRectF& row) { return row.adjusted(names, 0, -idle - space::loose, 0); };
        const auto idleOf = [&](const QRectF& row) { return row.adjusted(row.width() - idle, 0, 0, 0); };
        const QRectF heading = takeTop(area, line + space::tight);
        paintLabel(painter, barOf(heading), Qt::AlignLeft, tr("Size of the gradient"), theme().muted);
        paintLabel(painter, idleOf(heading), Qt::AlignLeft, tr("Idle neurons"), theme().muted);

        // The scale ends on whole powers of ten, and keeps at least five, so that it mostly stands still.
        double top = 0;
        double bottom = -5;
        for (const auto& layer : layers) {
            if (const double power = std::log10(layer.gradientSize); std::isfinite(power)) {
                top = std::max(top, std::ceil(power));
                bottom = std::min(bottom, std::floor(power - 0.3));
            }
        }
        const double pitch = std::min(area.height() / static_cast<double>(layers.size()), 2.4 * line);
        const QRectF grid =
            barOf({area.topLeft(), QSizeF(area.width(), pitch * static_cast<double>(layers.size()))});
        painter.setPen(theme().border);
        for (int power = 0; power <= top - bottom; ++power) {
            const double x = std::round(grid.left() + grid.width() * power / (top - bottom)) + 0.5;
            painter.drawLine(QLineF(x, grid.top(), x, grid.bottom()));
        }
        const auto every = static_cast<std::size_t>(std::ceil(0.85 * line / pitch));
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const LayerCensus& layer = layers[i];
            const QRectF row = takeTop(area, pitch);
            const QRectF words = row.adjusted(0, (pitch - line) / 2, 0, (line - pitch) / 2);
            const QRectF bar = barOf(row.adjusted(0, pitch * 0.14, 0, -pitch * 0.14));
            const double share =
                layer.gradientSize > 0
                    ? std::min((std::log10(layer.gradientSize) - bottom) / (top - bottom), 1.0)
                    : 0;
            painter.setPen(Qt::NoPen);
            painter.setBrush(mix(theme().card, theme().accent, 0.4));
            painter.drawRoundedRect(QRectF(bar.topLeft(), QSizeF(bar.width() * share, bar.height())), 3, 3);
            paintIdle(painter, idleOf(row.adjusted(0, pitch * 0.14, 0, -pitch * 0.14)), layer);
            if (i % every == 0) {
                paintLabel(painter, words, Qt::AlignLeft, nameOfLayer(layer.layer), theme().text);
                paintLabel(painter, barOf(words).adjusted(space::tight, 0, 0, 0), Qt::AlignLeft,
                           m_studio.snapshot().frozenLayers.contains(layer.layer)
                               ? tr("frozen")
                               : valueText(layer.gradientSize, 2),
                           theme().text);
                paintLabel(painter, idleOf(words).adjusted(space::tight, 0, 0, 0), Qt::AlignLeft,
                           idleText(layer), layer.dead + layer.saturated > 0 ? theme().text : theme().muted);
            }
        }
    }

    void paintIdle(QPainter& painter, QRectF bar, const LayerCensus& layer) const {
        if (layer.layer == m_studio.design().hidden.size()) {
            return;
        }
        const double each = bar.width() / layer.units;
        painter.setBrush(theme().field);
        painter.drawRoundedRect(bar, 3, 3);
        for (const auto& [count, color] :
             {std::pair(layer.dead, theme().danger), std::pair(layer.saturated, theme().negative)}) {
            bar.setWidth(each * count);
            painter.setBrush(mix(theme().card, color, 0.45));
            painter.drawRoundedRect(bar, 3, 3);
            bar.moveLeft(bar.right());
        }
    }

    [[nodiscard]] QString idleText(const LayerCensus& layer) const {
        QStringList parts;
        if (layer.dead > 0) {
            parts << tr("%1 dead").arg(layer.dead);
        }
        if (layer.saturated > 0) {
            parts << tr("%1 saturated").arg(layer.saturated);
        }
        return layer.layer == m_studio.design().hidden.size()
                   ? QString()
                   : tr("%1 of %2").arg(parts.empty() ? tr("none") : parts.join(", ")).arg(layer.units);
    }
};

} // namespace

Card* healthCard(studio::Studio& studio) {
    return new HealthCard(studio);
}

} // namespace epochscope::ui
