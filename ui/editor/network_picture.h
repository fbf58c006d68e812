#pragma once

#include "studio/layer_outline.h"
#include "studio/studio.h"

#include <QLabel>

namespace epochscope::ui {

/// Neurons as maps and weights as lines, in columns: the inputs, then each layer.
/// A hidden layer can be dragged to another place.
class NetworkPicture : public QWidget {
    Q_OBJECT

public:
    explicit NetworkPicture(studio::Studio& studio);

signals:
    void layerDragged(int from, int to);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

    struct Column {
        unsigned count = 0;
        std::vector<QRectF> neurons;       ///< Those that fit.
        std::vector<QRectF> features = {}; ///< One for each of `offeredTerms`, in the first column.
    };

    [[nodiscard]] studio::Studio& studio() const { return m_studio; }
    [[nodiscard]] const Network& network() const { return m_network; }
    [[nodiscard]] const studio::Pictures* pictures() const { return m_pictures.get(); }
    /// Of those that work.
    [[nodiscard]] std::size_t columnCount() const { return m_shapes.size(); }
    [[nodiscard]] Shape shapeOf(std::size_t column) const { return m_shapes[column]; }
    [[nodiscard]] std::size_t columnAt(double x) const;
    [[nodiscard]] Column layOut(std::size_t column) const;
    /// Nothing where no line stands for one.
    [[nodiscard]] std::optional<double> weightOf(std::size_t layer, std::size_t input,
                                                 std::size_t unit) const;
    [[nodiscard]] const studio::Map* mapOf(std::size_t layer, std::size_t unit) const;
    /// That of an output's class. Otherwise invalid.
    [[nodiscard]] QColor colorOf(std::size_t layer, std::size_t unit) const;

    /// The features that planar data offers, those that the network sees, and those it sees by default.
    [[nodiscard]] std::vector<Term> offeredTerms() const;
    [[nodiscard]] std::vector<Term> activeTerms() const;
    [[nodiscard]] std::vector<Term> plainTerms() const;

private:
    void followDesign();
    void followRun();
    void placeProblem();
    [[nodiscard]] QRectF areaOf(std::size_t column) const;
    [[nodiscard]] int hiddenLayerAt(double x) const;
    [[nodiscard]] bool canDragAt(double x) const;
    void paintFeatures(QPainter& painter, const Column& column) const;
    void paintWeights(QPainter& painter, std::size_t layer, const Column& from, const Column& to) const;
    static void paintPassage(QPainter& painter, const Column& from, const Column& to);
    static void paintShortcut(QPainter& painter, const Column& from, const Column& to);
    void paintInputs(QPainter& painter, const Column& column) const;
    void paintLayer(QPainter& painter, std::size_t layer, const Column& column) const;
    void paintNames(QPainter& painter, const Column& column, bool onLeft,
                    const std::function<QString(std::size_t)>& nameOf) const;
    void paintDrag(QPainter& painter) const;

    studio::Studio& m_studio;
    Network m_network;
    std::vector<Shape> m_shapes; ///< Of the columns that work.
    std::vector<int> m_edges;    ///< Of all columns, in shares of the width.
    QLabel* m_problem;
    std::shared_ptr<const studio::Pictures> m_pictures;
    std::map<Term, studio::Map> m_termMaps;
    double m_dragStart = 0;
    std::optional<int> m_dragged;
    double m_dragX = 0;
};

} // namespace epochscope::ui
