#include "editor/network_editor.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "editor/network_picture.h"
#include "engine/memory_layout.h"
#include "network/text.h"
#include "workflow/defaults.h"

#include <QPushButton>
#include <QScrollArea>

namespace epochscope::ui {
namespace {

/// Centres `content` in one of the equal columns.
QWidget* inColumn(QWidget* content, int width) {
    content->setFixedWidth(width);
    auto* cell = new QWidget;
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QHBoxLayout(cell);
    layout->setContentsMargins({});
    layout->addWidget(content);
    return cell;
}

int headerWidth(const QWidget& widget) {
    return widget.fontMetrics().horizontalAdvance(translated(describe(Activation::LeakyRelu).label)) +
           2 * space::wide;
}

} // namespace

NetworkEditor::NetworkEditor(studio::Studio& studio) : Card(tr("Network")), m_studio(studio) {
    m_sizes->setObjectName("layers");
    m_sizes->setFixedWidth(fontMetrics().height() * 8);
    explain(m_sizes, tr("Hidden layer sizes"),
            tr("Type the hidden layers' sizes, such as 256,128, or none. Enter applies them. (Ctrl+L)"));
    auto* add = new QPushButton(icon("plus"), tr("Layer"));
    add->setObjectName("addLayer");
    explain(add, tr("Add a layer"),
            tr("Add a hidden layer. Deeper networks build complex shapes from simple ones. (Ctrl+Shift+L)"));
    m_cost->setObjectName("cost");
    m_cost->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_cost->setToolTip(plainTip(tr("The numbers that training adjusts, biases included, and the device "
                                   "memory that training them takes, apart from the data.")));
    m_mistake->setObjectName("layersMistake");
    m_mistake->setWordWrap(true);
    m_mistake->hide();
    header().addWidget(m_sizes);
    header().addWidget(add);
    header().addWidget(m_cost, 1);
    body().addWidget(m_mistake);
    body().addSpacing(space::tight);
    body().addWidget(createColumns(), 1);

    connect(add, &QPushButton::clicked, this, &NetworkEditor::addLayer);
    connect(m_sizes, &QLineEdit::textEdited, this, &NetworkEditor::typedLayers);
    connect(m_sizes, &QLineEdit::editingFinished, this, [this] {
        if (const auto layers = m_sizes->isModified() ? typedLayers() : std::nullopt) {
            m_studio.changeLayers(tr("Type Layers"), *layers);
            display();
        }
    });
    connect(m_outputActivation, &QComboBox::activated, this, &NetworkEditor::changeOutput);
    connect(&studio, &studio::Studio::designChanged, this, &NetworkEditor::display);
    connect(&studio, &studio::Studio::datasetChanged, this, &NetworkEditor::display);
}

QWidget* NetworkEditor::createColumns() {
    m_inputs->setAlignment(Qt::AlignCenter);
    m_inputs->setProperty("role", "muted");
    m_outputs->setAlignment(Qt::AlignCenter);
    m_outputs->setProperty("role", "muted");
    auto* output = new QFrame;
    output->setObjectName("layer");
    auto* outputLines = new QVBoxLayout(output);
    outputLines->setContentsMargins(2, 2, 2, 2);
    outputLines->setSpacing(0);
    outputLines->addWidget(m_outputs, 1);
    outputLines->addWidget(m_outputActivation);
    m_outputActivation->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_headerRow->setSpacing(0);
    m_headerRow->addWidget(inColumn(m_inputs, headerWidth(*this)), 1);
    m_headerRow->addWidget(inColumn(output, headerWidth(*this)), 1);

    auto* picture = new NetworkPicture(m_studio);
    connect(picture, &NetworkPicture::layerDragged, this, &NetworkEditor::moveLayer);
    auto* layout = new QVBoxLayout(m_columns);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(m_headerRow);
    layout->addWidget(picture, 1);

    auto* scroller = new QScrollArea;
    scroller->setWidget(m_columns);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (QWidget* widget : std::initializer_list<QWidget*>{scroller, scroller->viewport(), m_columns}) {
        widget->setObjectName("clear");
    }
    return scroller;
}

LayerHeader* NetworkEditor::createHeader(int layer) {
    auto* header = new LayerHeader;
    connect(header, &LayerHeader::edited, this, [this, layer](const Layer& edited) {
        edit(tr("Change Layer %1").arg(layer + 1), [&](auto& layers) { layers[layer] = edited; });
    });
    connect(header, &LayerHeader::moveWanted, this,
            [this, layer](int places) { moveLayer(layer, layer + places); });
    connect(header, &LayerHeader::copyWanted, this, [this, layer] {
        edit(tr("Add Layer"),
             [&](auto& layers) { layers.insert(layers.begin() + layer, Layer(layers[layer])); });
    });
    connect(header, &LayerHeader::removeWanted, this, [this, layer] {
        edit(tr("Remove Layer"), [&](auto& layers) { layers.erase(layers.begin() + layer); });
    });
    m_headerRow->insertWidget(layer + 1, inColumn(header, headerWidth(*this)), 1);
    auto* size = header->findChild<QSpinBox*>();
    setTabOrder(layer == 0 ? findChild<QWidget*>("addLayer") : m_headers.back()->findChild<QComboBox*>(),
                size);
    setTabOrder(size, header->findChild<QComboBox*>());
    return header;
}

void NetworkEditor::display() {
    const Design& design = m_studio.design();
    const Encoding& encoding = m_studio.dataset()->encoding;
    while (m_headers.size() > design.hidden.size()) {
        // Later, since the click that removes a layer may come from its own header.
        QWidget* cell = m_headers.back()->parentWidget();
        m_headers.back()->disconnect(this);
        m_headers.pop_back();
        m_headerRow->removeWidget(cell);
        cell->hide();
        cell->deleteLater();
    }
    while (m_headers.size() < design.hidden.size()) {
        m_headers.push_back(createHeader(static_cast<int>(m_headers.size())));
    }
    for (std::size_t i = 0; i < m_headers.size(); ++i) {
        m_headers[i]->display(static_cast<int>(i + 1), design.hidden[i]);
    }
    m_columns->setMinimumWidth(static_cast<int>(m_headers.size() + 2) * (headerWidth(*this) + space::tight));

    const Network network = networkOf(design, encoding);
    m_inputs->setText(network.inputs == 1 ? tr("1 input") : tr("%1 inputs").arg(countText(network.inputs)));
    m_outputs->setText(network.outputs() == 1 ? tr("1 output")
                                              : tr("%1 outputs").arg(countText(network.outputs())));
    const bool isFixed = takesLogits(network.loss);
    m_outputActivation->setEnabled(!isFixed);
    m_outputActivation->setPlaceholderText(
        network.loss == Loss::CrossEntropy ? tr("Softmax") : translated(describe(Activation::Sigmoid).label));
    m_outputActivation->setCurrentIndex(isFixed ? -1 : static_cast<int>(design.output));
    explain(m_outputActivation, tr("Activation of the output layer"),
            isFixed ? tr("Cross-entropy turns the outputs into probabilities itself. Pick another loss to "
                         "choose an activation here.")
                    : translated(describe(design.output).help));
    m_sizes->setText(QString::fromStdString(layersText(design.hidden)));
    m_sizes->setCursorPosition(0);
    showMistake({});
    showCost(design.hidden);
}

void NetworkEditor::showCost(const std::vector<Layer>& hidden) {
    Design design = m_studio.design();
    design.hidden = hidden;
    design.training.batch =
        std::min(design.training.batch, static_cast<unsigned>(m_studio.dataset()->split.training.size()));
    const Network network = networkOf(design, m_studio.dataset()->encoding);
    m_cost->setText(
        tr("%1 weights · %2")
            .arg(countText(network.weightCount()),
                 QString::fromStdString(bytesText(MemoryLayout(network, design.training).bytes()))));
}

void NetworkEditor::showMistake(const QString& message) {
    m_mistake->setText(message);
    m_mistake->setVisible(!message.isEmpty());
    setStyleFlag(m_sizes, "invalid", !message.isEmpty());
}

std::optional<std::vector<Layer>> NetworkEditor::typedLayers() {
    const auto& before = m_studio.design().hidden;
    try {
        auto layers = parseLayers(m_sizes->text().toStdString(), Layer{}.activation);
        for (std::size_t i = 0; i < layers.size() && !before.empty(); ++i) {
            layers[i].activation = before[std::min(i, before.size() - 1)].activation;
        }
        showMistake({});
        showCost(layers);
        return layers;
    } catch (const InputError& error) {
        showMistake(error.what());
        return std::nullopt;
    }
}

void NetworkEditor::edit(const QString& name, const std::function<void(std::vector<Layer>&)>& change) {
    auto layers = m_studio.design().hidden;
    change(layers);
    try {
        validateHidden(layers);
        m_studio.changeLayers(name, layers);
    } catch (const InputError& error) {
        showMistake(error.what());
    }
}

void NetworkEditor::addLayer() {
    const Layer first{m_studio.dataset()->encoding.inputCount() <= 2 ? 4U : 64U};
    edit(tr("Add Layer"), [&](auto& layers) { layers.push_back(layers.empty() ? first : layers.back()); });
}

void NetworkEditor::moveLayer(int from, int to) {
    if (from == to || std::min(from, to) < 0 || std::max(from, to) >= std::ssize(m_headers)) {
        return;
    }
    edit(tr("Move Layer"), [&](auto& layers) {
        const Layer moved = layers[from];
        layers.erase(layers.begin() + from);
        layers.insert(layers.begin() + to, moved);
    });
    m_headers[to]->focusSize();
}

void NetworkEditor::changeOutput(int activation) {
    Design edited = m_studio.design();
    edited.output = static_cast<Activation>(activation);
    m_studio.document().edit(tr("Change Output Activation"), edited);
}

void NetworkEditor::focusSizes() {
    m_sizes->setFocus();
    m_sizes->selectAll();
}

} // namespace epochscope::ui
