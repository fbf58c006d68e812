#pragma once

#include "common/widgets.h"
#include "editor/layer_header.h"
#include "studio/studio.h"

#include <QLineEdit>

namespace epochscope::ui {

/// The network's picture, with the controls that change its layers.
class NetworkEditor : public Card {
    Q_OBJECT

public:
    explicit NetworkEditor(studio::Studio& studio);

    void addLayer(LayerKind kind = LayerKind::Dense, std::optional<std::size_t> place = {});
    void focusSizes();

protected:
    void resizeEvent(QResizeEvent*) override { fitColumns(); }

private:
    void fitColumns();
    QWidget* createColumns();
    LayerHeader* createHeader(int layer);
    void display();
    void displayHeaders(const Network& network);
    void reveal(std::size_t layer);
    void showCost(const std::vector<Layer>& hidden);
    void showMistake(const QString& message);
    std::optional<std::vector<Layer>> typedLayers();
    void edit(const QString& name, const std::function<void(std::vector<Layer>&)>& change);
    void moveLayer(int from, int to);
    void changeOutput(int activation);

    studio::Studio& m_studio;
    QLineEdit* m_sizes = new QLineEdit;
    ElidedLabel* m_cost = new ElidedLabel("muted");
    QLabel* m_mistake = plainLabel({}, "error");
    LayerMenu* m_kinds = new LayerMenu({}, this);
    ClearScroller* m_scroller = new ClearScroller;
    QWidget* m_columns = new QWidget;
    QHBoxLayout* m_headerRow = new QHBoxLayout;
    QLabel* m_inputs = plainLabel();
    QLabel* m_outputs = plainLabel();
    ChoiceBox* m_outputActivation = new ChoiceBox(choicesOf(Activation{}));
    QList<QWidget*> m_layerControls;
    std::vector<LayerHeader*> m_headers;
};

} // namespace epochscope::ui
