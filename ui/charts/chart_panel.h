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

    /// A .csv file gets the whole history, and any other a picture of this panel.
    void saveAs(const QString& file);

signals:
    void failed(const QString& message);

private:
    void addSwitches();
    void display();
    void askToSave(const QString& suffix);

    studio::Studio& m_studio;
    studio::Quantity m_quantity;
    LiveChart* m_chart;
    ElidedLabel* m_training = new ElidedLabel;
    ElidedLabel* m_validation = new ElidedLabel;
    QToolButton* m_logarithmic = new QToolButton;
    ChoiceBox* m_along = new ChoiceBox;
};

} // namespace epochscope::ui
