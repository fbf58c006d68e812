#include "editor/layer_header.h"

#include "common/theme.h"

#include <QAction>
#include <QLineEdit>

#include <bit>

namespace epochscope::ui {
namespace {

constexpr int narrowButton = 16;

/// Steps by one where one neuron matters, and by more in a wide layer.
class UnitsBox : public QSpinBox {
public:
    void stepBy(int steps) override {
        const auto from = static_cast<unsigned>(steps > 0 ? value() : value() - 1);
        const int stride = from < 16 ? 1 : static_cast<int>(std::bit_floor(from) / 4);
        setValue((steps > 0 ? value() : value() + stride - 1) / stride * stride + steps * stride);
    }

    [[nodiscard]] QSize minimumSizeHint() const override { return {0, QSpinBox::minimumSizeHint().height()}; }
};

QString titleOf(const Layer& layer) {
    const QString window = QString("%1×%1").arg(layer.size);
    const QString stride =
        layer.stride == (layer.has("units") ? 1 : layer.size) ? "" : QString(" /%1").arg(layer.stride);
    switch (layer.kind) {
    case LayerKind::Convolution:
        return LayerHeader::tr("Conv %1").arg(window + stride);
    case LayerKind::MaxPool:
        return LayerHeader::tr("Max %1").arg(window + stride);
    case LayerKind::AveragePool:
        return LayerHeader::tr("Avg %1").arg(window + stride);
    case LayerKind::GlobalPool:
        return LayerHeader::tr("Global");
    case LayerKind::Norm:
        return LayerHeader::tr("Norm");
    case LayerKind::Dropout:
        return LayerHeader::tr("Drop %1%").arg(layer.rate * 100, 0, 'g', 2);
    default:
        return translated(describe(layer.kind).label) + stride;
    }
}

/// The rows of the form for what a header has no room for.
QList<QStringList> detailsOf(const Layer& layer) {
    QList<QStringList> rows;
    for (const QStringList& row : {QStringList{"size", "stride"}, {"padding"}, {"rate"}}) {
        if (layer.has(row.front().toStdString())) {
            rows << row;
        }
    }
    return rows;
}

} // namespace

LayerHeader::LayerHeader() : m_units(new UnitsBox) {
    setObjectName("layer");
    m_title->setObjectName("layerTitle");
    m_title->setFont(smallFont());
    m_units->setRange(1, maxUnits);
    m_units->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_units->setAlignment(Qt::AlignCenter);
    m_units->setKeyboardTracking(false);
    m_units->setContextMenuPolicy(Qt::NoContextMenu);
    for (QWidget* field : std::initializer_list<QWidget*>{m_title, m_units, m_activation}) {
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    for (QToolButton* button : {m_fewer, m_more, m_remove}) {
        button->setIconSize(QSize(14, 14) * theme().zoom);
        button->setAutoRepeat(button != m_remove);
        button->setFocusPolicy(Qt::NoFocus);
    }

    m_grid->setSpacing(0);
    m_grid->setColumnStretch(1, 1);
    m_grid->addWidget(m_title, 0, 0, 1, 3);
    m_grid->addWidget(m_fewer, 1, 0);
    m_grid->addWidget(m_units, 1, 1);
    m_grid->addWidget(m_more, 1, 2);
    m_grid->addWidget(m_activation, 2, 0, 1, 2);
    m_grid->addWidget(m_remove, 2, 2);

    connect(m_title, &QToolButton::clicked, this, &LayerHeader::showDetails);
    connect(m_fewer, &QToolButton::clicked, m_units, &QSpinBox::stepDown);
    connect(m_more, &QToolButton::clicked, m_units, &QSpinBox::stepUp);
    connect(m_remove, &QToolButton::clicked, this, &LayerHeader::removeWanted);
    connect(m_insert, &LayerMenu::chosen, this, &LayerHeader::insertWanted);
    connect(m_units, &QSpinBox::valueChanged, this, &LayerHeader::report);
    connect(m_activation, &QComboBox::activated, this, &LayerHeader::report);
    addCommands();
}

void LayerHeader::addCommands() {
    setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto add = [this](const QString& text, QKeyCombination keys, const auto& command) {
        addAction(text, keys, this, command)->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    };
    add(tr("Move &left"), Qt::ALT | Qt::Key_Left, [this] { emit moveWanted(-1); });
    add(tr("Move &right"), Qt::ALT | Qt::Key_Right, [this] { emit moveWanted(1); });
    add(tr("&Duplicate"), Qt::ALT | Qt::Key_Insert, &LayerHeader::copyWanted);
    addAction(m_insert->menuAction());
    add(tr("Re&move"), Qt::ALT | Qt::Key_Delete, &LayerHeader::removeWanted);
}

void LayerHeader::display(int number, const Layer& layer, bool isTitled, bool hasImages) {
    // Hiding the field ends its edit, which would change the design that is being shown.
    const QSignalBlocker quiet(m_units);
    m_layer = layer;
    m_insert->setHasImages(hasImages);
    m_title->setVisible(isTitled);
    m_title->setText(titleOf(layer));
    explain(m_title, tr("Layer %1: %2").arg(number).arg(translated(describe(layer.kind).label)),
            translated(describe(layer.kind).help) + '\n' +
                (detailsOf(layer).empty() ? tr("Click to move it, or to add a layer after it.")
                                          : tr("Click for its settings.")));
    for (QWidget* control : std::initializer_list<QWidget*>{m_fewer, m_units, m_more, m_activation}) {
        control->setVisible(layer.has("units"));
    }
    m_grid->setRowStretch(1, layer.has("units") ? 0 : 1);
    if (m_details != nullptr) {
        m_details->display(layer);
    }

    m_units->findChild<QLineEdit*>()->setModified(false);
    m_units->setValue(static_cast<int>(layer.units));
    m_activation->setCurrentIndex(static_cast<int>(layer.activation));
    explain(m_units, tr("Neurons in layer %1").arg(number),
            tr("The neurons or filters in layer %1. More can learn finer shapes.\nTo move the layer, drag "
               "its neurons "
               "or press Alt+Left or Alt+Right.")
                .arg(number));
    explain(m_activation, tr("Activation of layer %1").arg(number),
            translated(describe(layer.activation).help) + '\n' +
                tr("Hold Shift as you choose, and all layers follow."));
}

void LayerHeader::restrict(bool opensLayers, bool opensActivation) {
    m_activation->setEnabled(opensActivation);
    m_activation->setVisible(m_layer.has("activation"));
    m_units->setReadOnly(!opensLayers);
    m_title->setEnabled(opensLayers);
    m_fewer->setVisible(opensLayers && m_layer.has("units"));
    m_more->setVisible(opensLayers && m_layer.has("units"));
    for (QAction* action : actions()) {
        action->setEnabled(opensLayers);
    }
}

int LayerHeader::leastWidth() const {
    const int buttons = m_units->isReadOnly() ? 0 : static_cast<int>(2 * narrowButton * theme().zoom);
    return std::max(fontMetrics().horizontalAdvance(m_activation->currentText()),
                    fontMetrics().horizontalAdvance(m_units->text()) + buttons) +
           space::normal;
}

void LayerHeader::setNarrow(bool isNarrow) {
    m_isNarrow = isNarrow;
    m_grid->setContentsMargins(isNarrow ? 0 : 2, 2, isNarrow ? 0 : 2, 2);
    for (QToolButton* button : {m_fewer, m_more, m_remove}) {
        button->setFixedSize(QSize(isNarrow ? narrowButton : 20, 20) * theme().zoom);
    }
    setStyleFlag(m_activation, "narrow", isNarrow);
    showRemove(underMouse());
}

void LayerHeader::showRemove(bool isPointedAt) {
    const bool isShown = !m_units->isReadOnly() && (isPointedAt || !m_isNarrow);
    m_remove->setVisible(isShown);
    m_grid->removeWidget(m_activation);
    m_grid->addWidget(m_activation, 2, 0, 1, isShown ? 2 : 3);
}

void LayerHeader::focusSize() {
    (m_layer.has("units") ? static_cast<QWidget*>(m_units) : m_title)->setFocus();
}

QWidget* LayerHeader::followInTabOrder(QWidget* previous) {
    for (QWidget* control : std::initializer_list<QWidget*>{m_title, m_units, m_activation}) {
        setTabOrder(std::exchange(previous, control), control);
    }
    return previous;
}

void LayerHeader::showDetails() {
    const QPoint below = m_title->mapToGlobal(m_title->rect().bottomLeft());
    const auto rows = detailsOf(m_layer);
    if (rows.empty()) {
        // Without a loop of its own, since the layer may go while it is open.
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addActions(actions());
        menu->popup(below);
        return;
    }
    if (m_details == nullptr) {
        auto* popup = new QFrame(this, Qt::Popup);
        popup->setObjectName("popup");
        popup->setFixedWidth(fontMetrics().height() * 13);
        m_details = new SettingsForm;
        m_details->addSettings<Layer>([this] { return m_layer; },
                                      [this](const QString&, const Layer& layer) { emit edited(layer); });
        qobject_cast<QAbstractSpinBox*>(m_details->editor("padding"))
            ->setSpecialValueText(tr("keep the size"));
        auto* layout = new QVBoxLayout(popup);
        layout->setSizeConstraint(QLayout::SetMinimumSize);
        layout->addWidget(m_details);
    }
    m_details->arrange(rows);
    m_details->display(m_layer);
    QWidget* popup = m_details->parentWidget();
    popup->adjustSize();
    popup->move(below);
    popup->show();
    m_details->editor(rows.front().front())->setFocus();
}

void LayerHeader::report() {
    Layer layer = m_layer;
    layer.units = static_cast<unsigned>(m_units->value());
    layer.activation = static_cast<Activation>(m_activation->currentIndex());
    emit edited(layer);
}

} // namespace epochscope::ui
