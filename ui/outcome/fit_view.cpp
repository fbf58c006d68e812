#include "outcome/fit_view.h"

#include "common/theme.h"
#include "common/widgets.h"

namespace epochscope::ui {

FitView::FitView(studio::Studio& studio) : OutcomeView(studio) {
    setToolTip(plainTip(tr("A perfect network would put every sample on the diagonal.")));
    const Samples& samples = *dataset().samples;
    float low = samples.replicates && !samples.bytes.empty() ? 0 : -1;
    float high = 1;
    for (std::uint32_t row = 0; row < samples.rows; ++row) {
        const float target = samples.target(row, samples.replicates ? row % samples.targetWidth : 0);
        low = std::min(low, target);
        high = std::max(high, target);
    }
    const double margin = 0.06 * (high - low);
    m_range = {QPointF(low - margin, low - margin), QPointF(high + margin, high + margin)};
}

void FitView::paint(QPainter& painter, const studio::Pictures& pictures) {
    Feature actual = dataset().encoding.targets.front();
    if (dataset().encoding.replicates) {
        actual =
            dataset().encoding.imageShape.empty() ? Feature{tr("value, standardised").toStdString()} : actual;
        actual.name = dataset().encoding.imageShape.empty() ? actual.name : tr("pixel").toStdString();
    }
    Feature predicted = actual;
    predicted.name = tr("predicted").toStdString();
    actual.name = tr("actual %1").arg(QString::fromStdString(actual.name)).toStdString();
    const Frame frame = frameIn(painter, rect(), m_range, predicted, true, 0);
    paintAxes(painter, rect(), frame, actual, predicted);

    painter.setClipRect(frame.area);
    painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
    painter.drawLine(frame.area.bottomLeft(), frame.area.topRight());
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme().accent, pictures.fit.size() > 400 ? 0.35 : 0.65));
    for (const auto& [truth, answer] : pictures.fit) {
        painter.drawEllipse(frame.at(truth, answer), 2.4, 2.4);
    }
}

} // namespace epochscope::ui
