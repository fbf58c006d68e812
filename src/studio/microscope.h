#pragma once

#include "studio/working.h"
#include "training/probe.h"

#include <QCoreApplication>

namespace epochscope::studio {

enum class Figure : std::uint8_t {
    Input,
    Sum,
    Activation,
    AfterDropout,
    Answer,
    Target,
    Loss,
    Slope,
    Delta,
    Weight,
    Share,
    Gradient,
    NewWeight
};

/// One number: of a node's output or, from `Figure::Weight` on, of its weights, neuron after neuron.
struct Cell {
    std::size_t node = 0;
    Figure figure = Figure::Input;
    std::size_t index = 0;
};

struct Formula {
    QString rule;                 ///< In words and symbols.
    QString working;              ///< The same with this sample's numbers.
    std::optional<double> worked; ///< What that comes to, where it is plain arithmetic.
    QString note = {};
};

Formula formulaOf(const QString& rule, const Working& working, const QString& note = {});

/// One update laid out in stages of tables. Every number comes from a `StepTrace`.
class Microscope {
    Q_DECLARE_TR_FUNCTIONS(Microscope)

public:
    struct Stage {
        std::size_t node = 0;
        std::vector<Figure> figures;
        std::size_t rows = 0;
        QString title;
        QString help;
    };

    /// `inputName` and `outputName` take a number from 0.
    Microscope(std::shared_ptr<const StepTrace> trace, std::function<QString(std::size_t)> inputName,
               std::function<QString(std::size_t)> outputName);

    [[nodiscard]] const StepTrace& trace() const { return *m_trace; }
    [[nodiscard]] const std::vector<Stage>& stages() const { return m_stages; }

    [[nodiscard]] double value(Cell cell) const;
    [[nodiscard]] Formula formula(Cell cell) const;
    [[nodiscard]] QString rowName(Cell cell) const;
    [[nodiscard]] QString figureName(Cell cell) const;
    /// The place among the network's weights of a cell that is about one.
    [[nodiscard]] std::uint64_t weightOf(Cell cell) const;
    /// The tensor that holds a node's input, since dropout works in place.
    [[nodiscard]] std::size_t sourceOf(std::size_t tensor) const;

    static QString numberText(double value);

private:
    void addStage(std::size_t node, std::vector<Figure> figures, const QString& title, const QString& help);
    [[nodiscard]] Formula lossFormula(Cell cell) const;
    [[nodiscard]] Formula updateFormula(Cell cell) const;
    [[nodiscard]] QString valueName(std::size_t tensor, std::size_t index) const;

    std::shared_ptr<const StepTrace> m_trace;
    std::function<QString(std::size_t)> m_inputName;
    std::function<QString(std::size_t)> m_outputName;
    std::vector<Stage> m_stages;
};

/// The rows of a node's weights that are learnt. A norm only tracks its others.
inline unsigned learntRows(const Node& node) {
    return node.kind == NodeKind::Norm ? unsigned{MeanRow} : node.weightRows();
}

} // namespace epochscope::studio
