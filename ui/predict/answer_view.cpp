#include "predict/answer_view.h"

#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"

#include <ranges>

namespace epochscope::ui {

AnswerView::AnswerView() {
    setObjectName("answer");
    setAccessibleName(tr("The prediction"));
    setMinimumSize(fontMetrics().height() * 18, fontMetrics().height() * 14);
}

void AnswerView::clear() {
    m_picture = {};
    m_lines.clear();
    setAccessibleDescription({});
    update();
}

void AnswerView::display(const studio::Prediction& prediction,
                         const std::function<QString(std::size_t)>& nameOfClass) {
    constexpr std::size_t mostLines = 6;
    clear();
    const Encoding& encoding = prediction.trainedOn->encoding;
    const std::size_t rows = std::max(prediction.asked->samples.rows, 1U);
    const std::size_t outputs = prediction.answers.size() / rows;
    const auto answersOf = [&](std::size_t row) {
        return std::span(prediction.answers).subspan(row * outputs, outputs);
    };
    if (rows == 1) {
        m_picture = sampleImage(prediction.asked->samples, encoding.imageShape, 0);
    }
    if (encoding.classifies()) {
        auto shares =
            rows == 1 ? probabilitiesOf(answersOf(0)) : std::vector<double>(encoding.classes.size());
        for (std::size_t row = 0; rows > 1 && row < rows; ++row) {
            const auto probabilities = probabilitiesOf(answersOf(row));
            ++shares[std::ranges::max_element(probabilities) - probabilities.begin()];
        }
        for (const double share : shares) {
            m_lines.push_back({nameOfClass(m_lines.size()),
                               rows == 1 ? percentText(100 * share) : countText(std::llround(share)),
                               share / static_cast<double>(rows)});
        }
        std::ranges::stable_sort(m_lines, std::greater{}, &Line::share);
    }
    for (std::size_t i = 0; !encoding.classifies() && i < std::min(encoding.targets.size(), mostLines); ++i) {
        const auto [least, most] = std::ranges::minmax(
            std::views::iota(std::size_t{0}, rows) | std::views::transform([&](std::size_t row) {
                return encoding.targets[i].decode(answersOf(row)[i]);
            }));
        m_lines.push_back(
            {QString::fromStdString(encoding.targets[i].name).simplified(),
             rows == 1 ? valueText(least, 6) : tr("%1 to %2").arg(valueText(least, 4), valueText(most, 4)),
             {}});
    }
    m_lines.resize(std::min(m_lines.size(), mostLines));
    setAccessibleDescription(m_lines.front().name + ' ' + m_lines.front().value);
}

void AnswerView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF line(0, 0, width(), fontMetrics().height() * 2);
    if (!m_picture.isNull()) {
        const QSizeF size = QSizeF(m_picture.size()).scaled(width(), height() * 0.4, Qt::KeepAspectRatio);
        paintRounded(painter, {QPointF((width() - size.width()) / 2, 0), size}, space::normal, m_picture);
        line.moveTop(size.height() + space::normal);
    }
    for (const Line& shown : m_lines) {
        const bool isFirst = &shown == &m_lines.front() || !shown.share;
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(line, 6, 6);
        painter.setBrush(withAlpha(theme().accent, isFirst ? 0.3 : 0.15));
        painter.drawRoundedRect(
            QRectF(line.topLeft(), QSizeF(line.width() * shown.share.value_or(0), line.height())), 6, 6);
        const QRectF words = line.adjusted(space::normal, 0, -space::normal, 0);
        painter.setPen(theme().text);
        painter.setFont(scaledFont(isFirst ? 1.1 : 1, isFirst ? QFont::DemiBold : QFont::Normal));
        painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, shown.value);
        const int room = static_cast<int>(words.width()) -
                         painter.fontMetrics().horizontalAdvance(shown.value) - space::normal;
        painter.drawText(words, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(shown.name, Qt::ElideRight, room));
        line.translate(0, line.height() + space::tight);
    }
}

} // namespace epochscope::ui
