#include "images/sample_card.h"

#include "common/data_painting.h"
#include "common/theme.h"

#include <QMouseEvent>

namespace epochscope::ui {

SampleCard::SampleCard(studio::Studio& studio) : ViewCard(studio, View::Sample) {
    m_canvas->setObjectName("pad");
    m_canvas->setToolTip(plainTip(tr(
        "Draw on the left picture; the right button rubs out. On the right, blue marks what speaks for the "
        "answer and orange what speaks against it: each place is covered in turn, to see how the answer "
        "changes.")));
    m_canvas->setCursor(Qt::CrossCursor);
    m_canvas->installEventFilter(this);
    const auto add = [this](const char* name, const QString& title, const QString& help, const auto& action) {
        QToolButton* button = iconButton(name, title, help);
        button->setObjectName(QString(name) + "Sample");
        connect(button, &QToolButton::clicked, this, action);
        addToHeader(button);
    };
    add("left", tr("Previous sample"), tr("Show the previous sample."), [this] { move(-1); });
    add("right", tr("Next sample"), tr("Show the next sample."), [this] { move(1); });
    add("clear", tr("Blank pad"), tr("Wipe the picture, to draw your own."), [this] { wipe(); });
    m_answer->setMinimumSize(fontMetrics().height() * 12, 0);
    m_answer->setObjectName("padAnswer");
    auto* row = new QHBoxLayout;
    row->setSpacing(space::loose);
    row->addWidget(m_canvas, 7);
    row->addWidget(m_answer, 3);
    body().addLayout(row, 1);
    connect(&studio, &studio::Studio::datasetChanged, this, [this] {
        if (studio::suits(View::Sample, m_studio.design(), m_studio.dataset()->encoding)) {
            m_place = 0;
            move(0);
        }
    });
    connect(&studio, &studio::Studio::runChanged, this, &SampleCard::showAnswer);
}

const Rows& SampleCard::choices() const {
    const Split& split = m_studio.dataset()->split;
    return split.validation.empty() ? split.training : split.validation;
}

void SampleCard::move(int places) {
    m_place = (m_place + choices().size() + places) % choices().size();
    choose(choices()[m_place]);
}

void SampleCard::choose(std::uint32_t row) {
    const Samples& samples = *m_studio.dataset()->samples;
    m_image = {};
    m_image.rows = 1;
    m_image.width = samples.width;
    for (unsigned i = 0; i < samples.width; ++i) {
        m_image.floats.push_back(samples.input(row, i));
    }
    const auto [darkest, lightest] =
        samples.bytes.empty() ? std::ranges::minmax(m_image.floats)
                              : std::ranges::minmax_result<float>{
                                    samples.byteOffset, samples.byteOffset + 255 * samples.byteScale};
    // Ink is whichever end is farther from the picture's corner.
    const bool isOnLight = m_image.floats.front() > (darkest + lightest) / 2;
    m_ground = isOnLight ? lightest : darkest;
    m_ink = isOnLight ? darkest : lightest;
    m_row = row;
    publish();
}

void SampleCard::wipe() {
    std::ranges::fill(m_image.floats, m_ground);
    m_row.reset();
    publish();
}

void SampleCard::publish() {
    m_studio.changeInterest(
        [&](studio::Interest& interest) { interest.image = std::make_shared<Samples>(m_image); });
    m_canvas->update();
}

void SampleCard::showAnswer() {
    if (isVisible() && insights().image) {
        const Encoding& encoding = m_studio.dataset()->encoding;
        m_answer->display(
            {m_studio.dataset(), std::make_shared<Encoded>(), insights().image->answers},
            [&](std::size_t label) { return className(m_studio.design().data, encoding, label); });
        m_answer->update();
    }
}

std::vector<QRectF> SampleCard::pictures() const {
    const Shape shape = m_studio.dataset()->encoding.inputShape();
    return tilesIn(m_canvas->rect(), 2, QSizeF(shape.width, shape.height),
                   m_canvas->fontMetrics().height() + space::tight);
}

void SampleCard::paint(QPainter& painter, const QRectF&) {
    const Dataset& dataset = *m_studio.dataset();
    const Shape shape = dataset.encoding.inputShape();
    Samples levels = m_image;
    levels.floats.clear();
    for (const float value : m_image.floats) {
        levels.bytes.push_back(static_cast<std::uint8_t>(
            m_ink == m_ground ? 0
                              : std::clamp<long>(std::lround(255 * (value - std::min(m_ground, m_ink)) /
                                                             std::abs(m_ink - m_ground)),
                                                 0, 255)));
    }
    std::vector sides{shape.height, shape.width, shape.channels};
    sides.resize(shape.channels == 1 ? 2 : 3);
    const QImage image = sampleImage(levels, sides, 0);
    const auto boxes = pictures();
    paintCells(painter, boxes[0], image);
    const studio::Map& relevance = insights().image->relevance;
    paintRounded(painter, boxes[1], 0, signedImage(relevance, 1.2 * std::max(scaleOf(relevance), 0.05)));
    painter.setOpacity(0.3);
    paintCells(painter, boxes[1], image);
    painter.setOpacity(1);

    const auto below = [&](const QRectF& box) {
        return QRectF(box.left(), box.bottom() + space::tight, box.width(), painter.fontMetrics().height());
    };
    const QString truth =
        m_row && dataset.encoding.classifies()
            ? tr("Really: %1")
                  .arg(className(m_studio.design().data, dataset.encoding,
                                 static_cast<std::size_t>(dataset.samples->targets[*m_row])))
            : tr("Draw here");
    paintLabel(painter, below(boxes[0]), Qt::AlignHCenter, truth, theme().muted);
    paintLabel(painter, below(boxes[1]), Qt::AlignHCenter, tr("What mattered"), theme().muted);
}

void SampleCard::stroke(QPointF from, QPointF to, bool erases) {
    const Shape shape = m_studio.dataset()->encoding.inputShape();
    const QRectF box = pictures().front();
    QImage cover(static_cast<int>(shape.width), static_cast<int>(shape.height), QImage::Format_RGB32);
    cover.fill(Qt::black);
    QPainter painter(&cover);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(shape.width / box.width(), shape.height / box.height());
    painter.translate(-box.topLeft());
    painter.setPen(QPen(Qt::white, box.width() / (erases ? 7 : 13), Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(from, to + QPointF(0.01, 0));
    painter.end();
    for (unsigned i = 0; i < m_image.width; ++i) {
        const int pixel = static_cast<int>(i / shape.channels);
        const float share =
            static_cast<float>(qRed(cover.pixel(pixel % cover.width(), pixel / cover.width()))) / 255;
        // Strokes overlap at every move, and must not add up there.
        const float inked = (m_image.floats[i] - m_ground) / (m_ink - m_ground);
        m_image.floats[i] =
            std::lerp(m_ground, m_ink,
                      m_ink == m_ground ? 0 : (erases ? std::min(inked, 1 - share) : std::max(inked, share)));
    }
    m_row.reset();
    publish();
}

bool SampleCard::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseMove) {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        const QPointF from = std::exchange(m_pen, mouse->position());
        if (pictures().front().contains(m_pen)) {
            stroke(event->type() == QEvent::MouseMove ? from : m_pen, m_pen,
                   mouse->buttons().testFlag(Qt::RightButton));
        }
    }
    return ViewCard::eventFilter(watched, event);
}

} // namespace epochscope::ui
