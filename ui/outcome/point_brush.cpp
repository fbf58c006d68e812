#include "outcome/point_brush.h"

#include "common/theme.h"
#include "common/widgets.h"
#include "samples/drawn.h"

#include <QMouseEvent>

namespace epochscope::ui {

PointBrush::PointBrush(studio::Studio& studio, PlaneView& plane) : m_studio(studio), m_plane(plane) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    const auto add = [&](int tool, const QString& key, const char* symbol, const QString& name,
                         const QString& help) {
        QToolButton* button = iconButton(symbol, name, help);
        button->setObjectName(key);
        button->setCheckable(true);
        m_tools.addButton(button, tool);
        column->addWidget(button);
    };
    add(Move, "movePoints", "move", tr("Move points"),
        tr("Drag a point to another place, also while the network trains."));
    for (int label = 0; label < int{DrawnPoint::mostClasses}; ++label) {
        add(label, QString("paint%1").arg(label), "pen", tr("Paint points"),
            tr("Click or drag to add points, also while the network trains. The arrow keys and Enter do so "
               "too."));
    }
    add(Erase, "erasePoints", "erase", tr("Erase points"), tr("Click or drag to erase points."));
    QToolButton* wipe =
        iconButton("clear", tr("Clear the sheet"), tr("Erase all but two points, to draw your own."));
    wipe->setObjectName("clearPoints");
    connect(wipe, &QToolButton::clicked, this, &PointBrush::clear);
    column->addWidget(wipe);
    column->addStretch();
    m_tools.button(isDrawn(studio.design().data.source) ? 0 : Move)->setChecked(true);
    connect(&m_tools, &QButtonGroup::idClicked, this, &PointBrush::showTools);
    connect(&studio, &studio::Studio::datasetChanged, this, &PointBrush::showTools);
    connect(&studio, &studio::Studio::opened, this,
            [this] { m_tools.button(isDrawn(m_studio.design().data.source) ? 0 : Move)->click(); });
    plane.installEventFilter(this);
}

void PointBrush::showTools() {
    if (!m_studio.dataset()) {
        return;
    }
    const Source source = m_studio.design().data.source;
    m_isUsable = (source < Source::Surface || isDrawn(source)) && m_studio.accessTo("points") == Access::Open;
    setVisible(m_isUsable);
    // One colour more than there are, unless the model can only tell two apart.
    const std::size_t classes = m_studio.dataset()->encoding.classes.size();
    for (std::size_t label = 0; label < DrawnPoint::mostClasses; ++label) {
        QAbstractButton* button = m_tools.button(static_cast<int>(label));
        button->setVisible(label < classes + (m_studio.design().training.loss == Loss::Perceptron ? 0 : 1));
        QPixmap swatch(48, 48);
        swatch.fill(Qt::transparent);
        QPainter painter(&swatch);
        painter.setRenderHint(QPainter::Antialiasing);
        paintDot(painter, {24, 24}, label < classes ? 19 : 15, theme().classColor(label), false);
        if (label >= classes) {
            icon("plus", &Theme::card).paint(&painter, {8, 8, 32, 32});
        }
        painter.end();
        button->setIcon(drawsCurve() ? icon("pen", &Theme::muted) : QIcon(swatch));
        button->setAccessibleName(drawsCurve()
                                      ? tr("Draw the curve")
                                      : tr("Paint class %1").arg(QChar('A' + static_cast<int>(label))));
    }
    if (m_tools.checkedButton()->isHidden()) {
        m_tools.button(Move)->setChecked(true);
    }
    m_plane.setCursor(m_isUsable && m_tools.checkedId() != Move ? Qt::CrossCursor : Qt::ArrowCursor);
    m_plane.setFocusPolicy(m_isUsable ? Qt::TabFocus : Qt::NoFocus);
}

void PointBrush::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && isVisible()) {
        showTools();
    }
}

void PointBrush::clear() {
    m_studio.changePoints(tr("Clear Points"), [&](std::vector<DrawnPoint>& points) {
        points = firstPoints(drawsCurve() ? Source::Sketch : Source::Points);
    });
    m_tools.button(0)->click();
}

DrawnPoint PointBrush::pointAt(QPointF place) const {
    const QPointF value = m_plane.valueAt(place);
    // Within the sheet, which would otherwise grow under the pen.
    const double reach = std::max(m_studio.dataset()->reach, 1.0);
    return roundedPoint(std::clamp(value.x(), -reach, reach), std::clamp(value.y(), -reach, reach),
                        static_cast<unsigned>(std::max(m_tools.checkedId(), 0)));
}

double PointBrush::distance(const DrawnPoint& point, QPointF place) const {
    return QLineF(m_plane.placeOf({point.x, point.y}), place).length();
}

void PointBrush::paintAt(std::vector<DrawnPoint>& points, QPointF place, bool startsStroke) {
    const double gap = (drawsCurve() ? 4 : 9) * theme().zoom;
    const QLineF stroke(startsStroke ? place : m_last, place);
    const int count = startsStroke ? 1 : static_cast<int>(stroke.length() / gap);
    for (int i = 1; i <= count; ++i) {
        const DrawnPoint before = pointAt(m_last);
        m_last = stroke.pointAt(static_cast<double>(i) / count);
        const auto scatter = [&](unsigned axis) {
            return startsStroke || drawsCurve()
                       ? 0
                       : 1.6 * gap * (counter::random_unit(axis, static_cast<unsigned>(points.size())) - 0.5);
        };
        const DrawnPoint point = pointAt(m_last + QPointF(scatter(0), scatter(1)));
        // A curve has one height at each place, so a stroke replaces what it passes over.
        std::erase_if(points, [&](const DrawnPoint& old) {
            return drawsCurve() && !startsStroke && old != before && old.x >= std::min(before.x, point.x) &&
                   old.x <= std::max(before.x, point.x);
        });
        points.push_back(point);
    }
}

void PointBrush::apply(QPointF place, bool startsStroke) {
    const int tool = m_tools.checkedId();
    const double reach = (tool == Erase ? 14 : 9) * theme().zoom;
    m_studio.changePoints(
        tool == Move ? tr("Move Point") : (tool == Erase ? tr("Erase Points") : tr("Paint Points")),
        [&](std::vector<DrawnPoint>& points) {
            if (tool == Erase) {
                std::erase_if(points,
                              [&](const DrawnPoint& point) { return distance(point, place) < reach; });
            } else if (tool != Move) {
                paintAt(points, place, startsStroke);
            } else if (startsStroke) {
                const auto nearest = std::ranges::min_element(
                    points, {}, [&](const DrawnPoint& point) { return distance(point, place); });
                m_held = distance(*nearest, place) < reach
                             ? std::optional<std::size_t>(nearest - points.begin())
                             : std::nullopt;
            } else if (m_held && m_held < points.size()) {
                points[*m_held] = {pointAt(place).x, pointAt(place).y, points[*m_held].label};
            }
        });
}

void PointBrush::press(int key) {
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const QPointF cursor =
        m_plane.keyCursor() + (moves.contains(key) ? moves.at(key) * space::normal : QPointF());
    m_plane.setKeyCursor(cursor);
    if (key == Qt::Key_Return && m_tools.checkedId() == Move && m_held) {
        m_held.reset();
    } else if (key == Qt::Key_Return || (moves.contains(key) && m_tools.checkedId() == Move)) {
        apply(cursor, key == Qt::Key_Return);
    }
}

bool PointBrush::eventFilter(QObject* watched, QEvent* event) {
    const bool isPress =
        event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (m_isUsable && (isPress || event->type() == QEvent::MouseMove)) {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        if (mouse->buttons() == Qt::LeftButton && m_plane.isOnSheet(mouse->position())) {
            apply(mouse->position(), isPress);
        } else {
            m_last = mouse->position();
        }
    } else if (event->type() == QEvent::MouseButtonRelease) {
        m_held.reset();
    } else if (m_isUsable && event->type() == QEvent::KeyPress) {
        press(static_cast<QKeyEvent*>(event)->key());
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace epochscope::ui
