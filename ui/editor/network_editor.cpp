#include "editor/network_editor.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "editor/columns.h"
#include "editor/live_picture.h"
#include "engine/memory_layout.h"
#include "network/layer_text.h"
#include "network/text.h"
#include "studio/layer_outline.h"
#include "workflow/defaults.h"

#include <QGuiApplication>
#include <QPushButton>
#include <QTimer>

namespace epochscope::ui {
namespace {

/// Centres `content` in a column, above a line for its shape.
QWidget* inColumn(QWidget* content) {
    QLabel* shape = plainLabel({}, "muted");
    shape->setObjectName("shape");
    shape->setFont(smallFont());
    shape->setAlignment(Qt::AlignCenter);
    auto* cell = new QWidget;
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(cell);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(content, 1, Qt::AlignHCenter);
    layout->addWidget(shape);
    return cell;
}

bool hasOtherThanDense(const std::vector<Layer>& layers) {
    return std::ranges::any_of(layers, [](const Layer& layer) { return layer.kind != LayerKind::Dense; });
}

int headerWidth(const QWidget& widget) {
    return widget.fontMetrics().horizontalAdvance(translated(describe(Activation::LeakyRelu).label)) +
           static_cast<int>((space::wide + space::loose + space::normal) * theme().zoom);
}

} // namespace

NetworkEditor::NetworkEditor(studio::Studio& studio) : Card(tr("Network")), m_studio(studio) {
    m_sizes->setObjectName("layers");
    m_sizes->setMinimumWidth(fontMetrics().height() * 8);
    explain(m_sizes, tr("Hidden layers"),
            tr("Type the hidden layers, such as 256,128 or conv32x3,norm,pool,dropout0.25,128, or none. "
               "Enter applies them. (Ctrl+L)"));
    auto* add = new QPushButton(icon("plus"), tr("Layer"));
    add->setObjectName("addLayer");
    explain(add, tr("Add a layer"),
            tr("Add a hidden layer. Deeper networks build complex shapes from simple ones. (Ctrl+Shift+L)"));
    QToolButton* addOther = iconButton(
        "down", tr("Add another kind of layer"),
        tr("Add a convolution, a pool, a norm, dropout, a residual block or radial basis functions."));
    addOther->setObjectName("addKind");
    m_cost->setObjectName("cost");
    m_cost->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_cost->setToolTip(plainTip(tr("The numbers that training adjusts, biases included, and the device "
                                   "memory that training them takes, apart from the data.")));
    m_mistake->setObjectName("layersMistake");
    m_mistake->setWordWrap(true);
    m_mistake->hide();
    header().addWidget(m_sizes, 4);
    header().addWidget(add);
    header().addWidget(addOther);
    header().addWidget(m_cost, 3);
    header().addWidget(saveButton(studio, *this));
    m_layerControls = {m_sizes, add, addOther};
    body().addWidget(m_mistake);
    body().addSpacing(space::tight);
    body().addWidget(createColumns(), 1);

    connect(add, &QPushButton::clicked, this, [this] { addLayer(); });
    connect(addOther, &QToolButton::clicked, this,
            [this, add] { m_kinds->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    connect(m_kinds, &LayerMenu::chosen, this, [this](LayerKind kind) { addLayer(kind); });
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
    m_headerRow->addWidget(inColumn(m_inputs), wideColumn);
    m_headerRow->addWidget(inColumn(output), wideColumn);

    auto* picture = new LivePicture(m_studio);
    connect(picture, &NetworkPicture::layerDragged, this, &NetworkEditor::moveLayer);
    auto* layout = new QVBoxLayout(m_columns);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(m_headerRow);
    layout->addWidget(picture, 1);

    m_scroller->setContent(m_columns);
    m_scroller->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return m_scroller;
}

LayerHeader* NetworkEditor::createHeader(int layer) {
    auto* header = new LayerHeader;
    connect(header, &LayerHeader::edited, this, [this, layer](const Layer& edited) {
        // A button that is held down goes on repeating, even once its layer is gone.
        if (layer >= std::ssize(m_studio.design().hidden)) {
            return;
        }
        edit(tr("Change Layer %1").arg(layer + 1), [&](auto& layers) {
            if (edited.activation != layers[layer].activation &&
                QGuiApplication::queryKeyboardModifiers().testFlag(Qt::ShiftModifier)) {
                setActivations(layers, edited.activation);
            }
            layers[layer] = edited;
        });
    });
    connect(header, &LayerHeader::moveWanted, this,
            [this, layer](int places) { moveLayer(layer, layer + places); });
    connect(header, &LayerHeader::copyWanted, this, [this, layer] {
        edit(tr("Add Layer"),
             [&](auto& layers) { layers.insert(layers.begin() + layer, Layer(layers[layer])); });
    });
    connect(header, &LayerHeader::insertWanted, this,
            [this, layer](LayerKind kind) { addLayer(kind, layer + 1); });
    connect(header, &LayerHeader::removeWanted, this, [this, layer] {
        edit(tr("Remove Layer"), [&](auto& layers) { layers.erase(layers.begin() + layer); });
    });
    m_headerRow->insertWidget(layer + 1, inColumn(header), wideColumn);
    QWidget* previous = findChild<QWidget*>("addKind");
    header->followInTabOrder(layer == 0 ? previous : m_headers.back()->findChild<QComboBox*>());
    return header;
}

void NetworkEditor::displayHeaders(const Network& network) {
    const Design& design = m_studio.design();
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
    const studio::Outline outline(network);
    const bool isMixed = hasOtherThanDense(design.hidden);
    for (std::size_t i = 0; i < m_headers.size(); ++i) {
        m_headers[i]->display(static_cast<int>(i + 1), design.hidden[i], isMixed,
                              network.inputShape().isImage());
        m_headers[i]->restrict(m_studio.accessTo("layers") == Access::Open,
                               m_studio.accessTo("activation") == Access::Open);
        setStyleFlag(m_headers[i], "invalid", outline.brokenLayer() == i);
        m_headerRow->setStretch(static_cast<int>(i + 1), columnShare(design.hidden[i]));
    }
    for (int column = 0; column < m_headerRow->count(); ++column) {
        auto* shape = m_headerRow->itemAt(column)->widget()->findChild<QLabel*>("shape");
        shape->setVisible(isMixed);
        shape->setText(column < std::ssize(outline.shapes)
                           ? QString::fromStdString(outline.shapes[column].text()).remove(' ')
                           : "?");
        shape->setToolTip(
            plainTip(tr("The values that leave this column: for an image, height × width × channels.")));
    }
    fitColumns();
    if (const auto broken = outline.brokenLayer()) {
        reveal(*broken);
    }
}

void NetworkEditor::fitColumns() {
    constexpr int gap = 2;
    const int fitting = m_scroller->width() / m_headerRow->count() - gap;
    // Where even narrow columns would not all be in sight, wide ones scroll.
    const bool isNarrow =
        !m_headers.empty() && fitting < headerWidth(*this) && !hasOtherThanDense(m_studio.design().hidden) &&
        std::ranges::all_of(
            m_headers, [&](const LayerHeader* header) { return header->leastWidth() <= fitting; });
    const int width = isNarrow ? fitting : headerWidth(*this);
    int shares = 0;
    for (int column = 0; column < m_headerRow->count(); ++column) {
        const int share = m_headerRow->stretch(column);
        m_headerRow->itemAt(column)->widget()->layout()->itemAt(0)->widget()->setFixedWidth(width * share /
                                                                                            wideColumn);
        shares += share;
    }
    for (LayerHeader* header : m_headers) {
        header->setNarrow(isNarrow);
    }
    setStyleFlag(m_outputActivation, "narrow", isNarrow);
    m_columns->setMinimumWidth(isNarrow ? 1 : shares * (width + gap) / wideColumn);
}

void NetworkEditor::reveal(std::size_t layer) {
    // Once the columns have been laid out.
    QTimer::singleShot(0, m_headers.at(layer), [this, header = m_headers[layer]] {
        m_scroller->ensureWidgetVisible(header, 2 * headerWidth(*this));
    });
}

void NetworkEditor::display() {
    const Design& design = m_studio.design();
    const Network network = networkOf(design, m_studio.dataset()->encoding);
    displayHeaders(network);
    m_kinds->setHasImages(network.inputShape().isImage());
    m_inputs->setText(network.inputs == 1 ? tr("1 input") : tr("%1 inputs").arg(countText(network.inputs)));
    m_outputs->setText(network.outputs() == 1 ? tr("1 output")
                                              : tr("%1 outputs").arg(countText(network.outputs())));
    const bool isFixed = takesLogits(network.loss);
    m_outputActivation->setEnabled(!isFixed && m_studio.accessTo("activation") == Access::Open);
    for (QWidget* control : std::as_const(m_layerControls)) {
        control->setVisible(m_studio.accessTo("layers") != Access::Hidden);
        control->setEnabled(m_studio.accessTo("layers") == Access::Open);
    }
    m_outputActivation->setPlaceholderText(network.loss == Loss::CrossEntropy
                                               ? tr("Softmax")
                                               : (network.loss == Loss::Perceptron
                                                      ? tr("Step")
                                                      : translated(describe(Activation::Sigmoid).label)));
    m_outputActivation->setCurrentIndex(isFixed ? -1 : static_cast<int>(design.output));
    explain(m_outputActivation, tr("Activation of the output layer"),
            isFixed ? tr("This loss turns the outputs into answers itself. Pick another loss to "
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
    try {
        const auto bytes = MemoryLayout(network, design.training, Variant::portable()).bytes();
        m_cost->setText(tr("%1 weights").arg(countText(network.weightCount())) +
                        (design.lesson ? "" : " · " + QString::fromStdString(bytesText(bytes))));
    } catch (const InputError&) {
        // The layer or setting at fault says why.
        m_cost->clear();
    }
}

void NetworkEditor::showMistake(const QString& message) {
    m_mistake->setText(message);
    m_mistake->setVisible(!message.isEmpty());
    setStyleFlag(m_sizes, "invalid", !message.isEmpty());
}

std::optional<std::vector<Layer>> NetworkEditor::typedLayers() {
    try {
        auto layers = parseLayers(m_sizes->text().toStdString(), Layer{}.activation);
        studio::keepActivations(layers, m_studio.design().hidden);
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

void NetworkEditor::addLayer(LayerKind kind, std::optional<std::size_t> place) {
    if (!m_studio.dataset()) {
        return;
    }
    const auto before = m_studio.design().hidden;
    edit(tr("Add Layer"), [&](auto& layers) {
        studio::insertLayer(layers, kind, m_studio.dataset()->encoding.inputShape(), place);
    });
    const auto& after = m_studio.design().hidden;
    if (after != before) {
        reveal(static_cast<std::size_t>(std::ranges::mismatch(after, before).in1 - after.begin()));
    }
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
    m_studio.edit(tr("Change Output Activation"), edited);
}

void NetworkEditor::focusSizes() {
    m_sizes->setFocus();
    m_sizes->selectAll();
}

} // namespace epochscope::ui
