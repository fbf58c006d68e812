#pragma once

#include "common/widgets.h"
#include "studio/chart_data.h"
#include "studio/studio.h"

namespace epochscope::ui {

class LiveChart;

/// One quantity's chart, with its latest values and its switches.
class ChartPanel : public Card {
    Q_OBJECT

public:
    ChartPanel(studio::Studio& studio, studio::Quantity quantity);

    /// The whole history, as CSV.
    void saveTable(const QString& file);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void addSwitches();
    void fitSwitches();
    void display();
    void followOtherRuns();
    [[nodiscard]] studio::Along along() const { return static_cast<studio::Along>(m_along->currentIndex()); }

    studio::Studio& m_studio;
    studio::Quantity m_quantity;
    LiveChart* m_chart;
    std::vector<studio::Overlay> m_overlays;
    Readout* m_training = new Readout;
    Readout* m_validation = new Readout;
    QWidget* m_validationSwatch = nullptr;
    QToolButton* m_whole = nullptr;
    QToolButton* m_logarithmic = new QToolButton;
    ChoiceBox* m_along = new ChoiceBox;
};

} // namespace epochscope::ui
