#include "common/view_card.h"

#include "common/data_painting.h"
#include "common/file_dialogs.h"
#include "common/theme.h"
#include "studio/layer_outline.h"
#include "workflow/defaults.h"
#include "workflow/report_painting.h"

#include <QMenu>

namespace epochscope::ui {

QToolButton* saveButton(studio::Studio& studio, Card& card) {
    QToolButton* button =
        iconButton("save", QObject::tr("Save this view"), QObject::tr("Save this view as a picture."));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    for (const auto& [text, suffix] :
         {std::pair(QObject::tr("Save as &PNG…"), "png"), std::pair(QObject::tr("Save as &SVG…"), "svg")}) {
        button->menu()->addAction(text, button, [&studio, &card, suffix = suffix] {
            const QString file = askSaveFile(&card, QObject::tr("Save view"), card.accessibleName().toLower(),
                                             suffix, QObject::tr("Pictures"));
            if (!file.isEmpty()) {
                studio.attempt([&] { savePicture(card, file); });
            }
        });
    }
    return button;
}

Canvas::Canvas(std::function<void(QPainter&, const QRectF&)> painting) : m_painting(std::move(painting)) {
    setFont(smallFont());
    setMinimumSize(fontMetrics().height() * 6, fontMetrics().height() * 4);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Canvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    m_painting(painter, rect());
}

ViewCard::ViewCard(studio::Studio& studio, View view)
    : Card(translated(describe(view).label)), m_studio(studio),
      m_canvas(new Canvas([this](QPainter& painter, const QRectF& area) {
          if (m_studio.dataset() && subject()) {
              paint(painter, area);
          }
      })) {
    explain(m_canvas, accessibleName(), translated(describe(view).help));
    header().addStretch(1);
    header().addWidget(saveButton(studio, *this));
    body().addWidget(m_canvas, 1);
    connect(&studio, &studio::Studio::runChanged, this, [this] {
        if (std::exchange(m_shown, subject()) != m_shown) {
            m_canvas->update();
        }
    });
}

void ViewCard::showEvent(QShowEvent*) {
    m_reportLayer();
}

QString ViewCard::nameOfLayer(std::size_t layer) const {
    return layer < m_studio.design().hidden.size() ? QObject::tr("Layer %1").arg(layer + 1)
                                                   : QObject::tr("Output");
}

void ViewCard::addLayerChoice(const std::function<bool(const Layer&, Shape)>& test, bool startsAtTheEnd,
                              const std::function<void(std::size_t)>& chosen) {
    auto* box = new ChoiceBox;
    box->setObjectName("whichLayer");
    box->setFont(smallFont());
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    explain(box, QObject::tr("Layer to show"), QObject::tr("Which layer this view shows."));
    addToHeader(box);
    m_reportLayer = [=] { chosen(box->currentData().toUInt()); };
    connect(box, &QComboBox::activated, this, m_reportLayer);
    connect(&m_studio, &studio::Studio::designChanged, this, [=, this, known = Network()]() mutable {
        const Network network = networkOf(m_studio.design(), m_studio.dataset()->encoding);
        if (std::exchange(known, network) == network) {
            return;
        }
        const auto shapes = studio::Outline(network).shapes;
        box->clear();
        for (std::size_t layer = 0; layer + 1 < shapes.size(); ++layer) {
            if (test(network.layers[layer], shapes[layer])) {
                box->addItem(nameOfLayer(layer), static_cast<uint>(layer));
            }
        }
        box->setCurrentIndex(startsAtTheEnd ? std::max(box->count() - 2, 0) : 0);
        box->setVisible(box->count() > 1);
        m_reportLayer();
    });
}

void paintThemed(QPainter& painter, const QRectF& area, std::span<const Plot> plots) {
    PlotColors colors{theme().card, theme().text, theme().muted, theme().border, {}};
    for (std::size_t i = 0; i < Theme::classColors; ++i) {
        colors.series.push_back(theme().classColor(i));
    }
    paintPlots(painter, area, plots, colors);
}

void paintRemark(QPainter& painter, const QRectF& area, const QString& text) {
    painter.setPen(theme().muted);
    painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, text);
}

void paintLabel(QPainter& painter, const QRectF& area, int alignment, const QString& text,
                const QColor& color) {
    painter.setPen(color);
    painter.drawText(
        area, alignment | Qt::AlignVCenter,
        painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width()) + 1));
}

QRectF takeTop(QRectF& area, double height) {
    const QRectF strip(area.topLeft(), QSizeF(area.width(), height));
    area.setTop(strip.bottom());
    return strip;
}

std::vector<QRectF> tilesIn(const QRectF& area, std::size_t count, QSizeF proportions, double caption) {
    constexpr double gap = space::tight;
    QSizeF best(0, 0);
    std::size_t across = 1;
    for (std::size_t columns = 1; columns <= count; ++columns) {
        const auto rows = (count + columns - 1) / columns;
        const QSizeF size = proportions.scaled(
            (area.width() + gap) / static_cast<double>(columns) - gap,
            (area.height() + gap) / static_cast<double>(rows) - gap - caption, Qt::KeepAspectRatio);
        if (size.width() > best.width()) {
            best = size;
            across = columns;
        }
    }
    const QPointF pitch(best.width() + gap, best.height() + gap + caption);
    const auto down = (count + across - 1) / across;
    const QPointF corner = area.center() - QPointF(pitch.x() * static_cast<double>(across) - gap,
                                                   pitch.y() * static_cast<double>(down) - gap) /
                                               2;
    std::vector<QRectF> tiles;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = i / across;
        tiles.emplace_back(corner + QPointF(pitch.x() * static_cast<double>(i % across),
                                            pitch.y() * static_cast<double>(row)),
                           best);
    }
    return tiles;
}

void paintMaps(QPainter& painter, const QRectF& area, const std::vector<studio::Map>& maps) {
    constexpr double leastSide = 34;
    if (maps.empty()) {
        return;
    }
    const std::size_t fitting =
        std::max(static_cast<int>(area.width() / leastSide) * static_cast<int>(area.height() / leastSide), 1);
    const auto tiles = tilesIn(area, std::min(maps.size(), fitting), QSizeF(maps[0].columns, maps[0].rows));
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        paintCells(painter, tiles[i], signedImage(maps[i], scaleOf(maps[i])));
    }
}

} // namespace epochscope::ui
