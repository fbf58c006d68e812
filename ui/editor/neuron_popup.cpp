#include "editor/neuron_popup.h"

#include "common/theme.h"
#include "common/widgets.h"
#include "workflow/defaults.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QScreen>
#include <QSlider>

namespace epochscope::ui {

NeuronPopup::NeuronPopup(studio::Studio& studio, Neuron neuron, const QString& title,
                         const std::function<QString(std::size_t)>& nameOfInput, std::size_t input,
                         QWidget* parent)
    : QFrame(parent, Qt::Popup), m_studio(studio), m_neuron(neuron) {
    setObjectName("popup");
    setAttribute(Qt::WA_DeleteOnClose);
    setFont(scaledFont(1));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(space::loose, space::normal, space::loose, space::normal);
    grid->setVerticalSpacing(space::tight);
    grid->addWidget(plainLabel(title, "heading"), 0, 0, 1, 3);
    const auto& hidden = studio.design().hidden;
    const bool isRadial = neuron.layer < hidden.size() && hidden[neuron.layer].kind == LayerKind::Radial;
    for (std::size_t row = 0; picture() != nullptr && row < picture()->places.size(); ++row) {
        const QString name = row < picture()->inputs
                                 ? (isRadial ? tr("centre in %1") : tr("from %1"))
                                       .arg(fontMetrics().elidedText(nameOfInput(row), Qt::ElideRight,
                                                                     fontMetrics().height() * 8))
                                 : (isRadial ? tr("log of the width") : tr("bias"));
        QWidget* field = addWeight(name, row);
        if (row == input) {
            field->setFocus();
        }
    }
    if (isRadial && neuron.layer == 0) {
        grid->addWidget(plainLabel(tr("In the units that the network sees, after scaling."), "muted"),
                        grid->rowCount(), 0, 1, 3);
    }
    addSwitches();
}

const studio::LayerPicture* NeuronPopup::picture() const {
    const auto& pictures = m_studio.snapshot().pictures;
    const bool hasIt = pictures && m_neuron.layer < pictures->layers.size() &&
                       m_neuron.unit < pictures->layers[m_neuron.layer].units;
    return hasIt ? &pictures->layers[m_neuron.layer] : nullptr;
}

QWidget* NeuronPopup::addWeight(const QString& name, std::size_t row) {
    constexpr double notchesPerUnit = 20;
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(-100, 100);
    slider->setMinimumWidth(fontMetrics().height() * 8);
    slider->setFocusPolicy(Qt::NoFocus);
    auto* field = new QDoubleSpinBox;
    field->setObjectName(QString("weight%1").arg(row));
    field->setDecimals(3);
    field->setRange(-9999, 9999);
    field->setSingleStep(0.1);
    field->setKeyboardTracking(false);
    explain(field, name,
            tr("Type a weight, or move its slider. It changes at once, also while the network trains."));
    auto* grid = static_cast<QGridLayout*>(layout());
    const int line = grid->rowCount();
    grid->addWidget(plainLabel(name, "muted"), line, 0);
    grid->addWidget(slider, line, 1);
    grid->addWidget(field, line, 2);

    const auto follow = [=, this](bool evenInUse) {
        const bool isInUse = slider->isSliderDown() || field->hasFocus();
        if (picture() != nullptr && row < picture()->places.size() && (evenInUse || !isInUse)) {
            const QSignalBlocker quiet(field);
            field->setValue(row < picture()->inputs
                                ? picture()->weights[row * picture()->units + m_neuron.unit]
                                : picture()->biases[m_neuron.unit]);
            slider->setValue(static_cast<int>(std::lround(field->value() * notchesPerUnit)));
        }
        // The weights that silence a neuron are not its own.
        const bool isOff = m_studio.snapshot().neuronsOff.contains(m_neuron);
        slider->setDisabled(isOff);
        field->setDisabled(isOff);
        if (isOff) {
            field->clear();
            slider->setValue(0);
        }
    };
    follow(true);
    connect(&m_studio, &studio::Studio::runChanged, this, [=] { follow(false); });
    connect(slider, &QSlider::actionTriggered, this,
            [=] { field->setValue(slider->sliderPosition() / notchesPerUnit); });
    connect(field, &QDoubleSpinBox::valueChanged, this,
            [=, this, place = picture()->places[row] + m_neuron.unit](double weight) {
                slider->setValue(static_cast<int>(std::lround(weight * notchesPerUnit)));
                m_studio.setWeight(place, static_cast<float>(weight));
            });
    return field;
}

void NeuronPopup::addSwitches() {
    auto* grid = static_cast<QGridLayout*>(layout());
    const auto add = [&](const char* name, const QString& text, const QString& help, bool isOn,
                         const auto& change) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        box->setChecked(isOn);
        explain(box, text, help);
        connect(box, &QCheckBox::toggled, this,
                [this, change](bool on) { m_studio.changeByHand([=](Run& run) { change(run, on); }); });
        grid->addWidget(box, grid->rowCount(), 0, 1, 3);
    };
    const studio::Snapshot& snapshot = m_studio.snapshot();
    const Neuron neuron = m_neuron;
    if (!silencingOf(nodesOf(networkOf(m_studio.design(), m_studio.dataset()->encoding)), neuron).empty()) {
        add("neuronOff", tr("Switch this neuron off"),
            tr("It then gives 0 and learns nothing. Switched on again, it has the weights that it had."),
            snapshot.neuronsOff.contains(neuron),
            [neuron](Run& run, bool off) { run.switchNeuron(neuron, !off); });
    }
    add("layerFrozen", tr("Freeze this layer"),
        tr("Its weights stay as they are, while the other layers go on learning."),
        snapshot.frozenLayers.contains(neuron.layer),
        [neuron](Run& run, bool frozen) { run.setFrozen(neuron.layer, frozen); });
}

void NeuronPopup::showAt(QPoint place) {
    adjustSize();
    const QRect room = parentWidget()->screen()->availableGeometry();
    move(std::max(std::min(place.x(), room.right() - width()), room.left()),
         std::max(std::min(place.y(), room.bottom() - height()), room.top()));
    show();
}

} // namespace epochscope::ui
