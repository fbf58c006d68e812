#include "editor/layer_header.h"

#include <QAction>
#include <QLineEdit>

#include <bit>

namespace epochscope::ui {
namespace {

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

} // namespace

LayerHeader::LayerHeader() : m_units(new UnitsBox) {
    setObjectName("layer");
    m_units->setRange(1, maxUnits);
    m_units->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_units->setAlignment(Qt::AlignCenter);
    m_units->setKeyboardTracking(false);
    m_units->setContextMenuPolicy(Qt::NoContextMenu);
    for (QWidget* field : std::initializer_list<QWidget*>{m_units, m_activation}) {
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    QToolButton* fewer = iconButton("minus", tr("Fewer neurons"), tr("Fewer neurons (Down)"));
    QToolButton* more = iconButton("plus", tr("More neurons"), tr("More neurons (Up)"));
    QToolButton* remove = iconButton("close", tr("Remove layer"), tr("Remove this layer (Alt+Delete)"));
    for (QToolButton* button : {fewer, more, remove}) {
        button->setIconSize({14, 14});
        button->setFixedSize(20, 20);
        button->setAutoRepeat(button != remove);
        button->setFocusPolicy(Qt::NoFocus);
    }

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(2, 2, 2, 2);
    grid->setSpacing(0);
    grid->setColumnStretch(1, 1);
    grid->addWidget(fewer, 0, 0);
    grid->addWidget(m_units, 0, 1);
    grid->addWidget(more, 0, 2);
    grid->addWidget(m_activation, 1, 0, 1, 2);
    grid->addWidget(remove, 1, 2);

    connect(fewer, &QToolButton::clicked, m_units, &QSpinBox::stepDown);
    connect(more, &QToolButton::clicked, m_units, &QSpinBox::stepUp);
    connect(remove, &QToolButton::clicked, this, &LayerHeader::removeWanted);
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
    add(tr("Re&move"), Qt::ALT | Qt::Key_Delete, &LayerHeader::removeWanted);
}

void LayerHeader::display(int number, const Layer& layer) {
    const QSignalBlocker quiet(m_units);
    m_units->findChild<QLineEdit*>()->setModified(false);
    m_units->setValue(static_cast<int>(layer.units));
    m_activation->setCurrentIndex(static_cast<int>(layer.activation));
    explain(m_units, tr("Neurons in layer %1").arg(number),
            tr("The neurons in layer %1. More can learn finer shapes.\nTo move the layer, drag its neurons "
               "or press Alt+Left or Alt+Right.")
                .arg(number));
    explain(m_activation, tr("Activation of layer %1").arg(number),
            translated(describe(layer.activation).help));
}

void LayerHeader::report() {
    emit edited(
        {static_cast<unsigned>(m_units->value()), static_cast<Activation>(m_activation->currentIndex())});
}

} // namespace epochscope::ui
