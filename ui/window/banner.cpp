#include "window/banner.h"

#include "common/theme.h"
#include "common/widgets.h"

#include <QPainter>

namespace epochscope::ui {
namespace {

constexpr int iconSide = 20;

} // namespace

Banner::Banner() : m_text(plainLabel()) {
    setObjectName("banner");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(1);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(160);
    m_offer->setObjectName("offer");
    setMinimumHeight(fontMetrics().height() + 20);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(space::loose + iconSide + space::normal, space::tight, space::tight,
                            space::tight);
    row->setSpacing(space::loose);
    row->addWidget(m_text, 1);
    row->addWidget(m_progress);
    row->addWidget(m_offer);
    // A copy runs, since it may well replace the notice.
    connect(m_offer, &QPushButton::clicked, this, [this] { std::function(m_notice.accept)(); });
    hide();
}

void Banner::display(const Notice& notice) {
    const Notice before = std::exchange(m_notice, notice);
    if (before.kind == notice.kind && before.text == notice.text && before.offer == notice.offer) {
        return;
    }
    m_text->setText(notice.text);
    setAccessibleName(notice.text);
    setToolTip(notice.detail.isEmpty() ? QString() : plainTip(notice.detail));
    m_offer->setText(notice.offer);
    m_offer->setVisible(!notice.offer.isEmpty());
    m_progress->setMaximum(0);
    m_progress->setVisible(notice.kind == Notice::Kind::Busy);
    setStyleFlag(this, "problem", notice.kind == Notice::Kind::Problem);
    setVisible(!notice.text.isEmpty());
    update();
}

void Banner::setProgress(double fraction) {
    constexpr int steps = 100;
    m_progress->setMaximum(fraction > 0 ? steps : 0);
    m_progress->setValue(static_cast<int>(fraction * steps));
}

void Banner::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const QIcon symbol = m_notice.kind == Notice::Kind::Problem
                             ? icon("warning", &Theme::danger)
                             : icon(m_notice.kind == Notice::Kind::Done ? "done" : "info", &Theme::accent);
    QPainter painter(this);
    symbol.paint(&painter, space::loose, (height() - iconSide) / 2, iconSide, iconSide);
}

} // namespace epochscope::ui
