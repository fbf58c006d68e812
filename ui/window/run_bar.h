#pragma once

#include "common/widgets.h"
#include "studio/studio.h"

#include <QSlider>

namespace epochscope::ui {

/// The strip that drives the run: Train, Step, Reset, the pace, the device, and how it is going.
class RunBar : public QFrame {
    Q_OBJECT

public:
    /// `gallery` gets the first button. The run's own actions are this widget's.
    RunBar(studio::Studio& studio, QAction* gallery);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void createActions();
    void addPace(QHBoxLayout& row);
    void showDevices();
    void showPace();
    void showRun();

    studio::Studio& m_studio;
    QAction* m_train = nullptr;
    QAction* m_step = nullptr;
    QAction* m_reset = nullptr;
    QSlider* m_pace = new QSlider(Qt::Horizontal);
    QLabel* m_paceText = plainLabel();
    ChoiceBox* m_devices = new ChoiceBox;
    Readout* m_status = new Readout;
};

} // namespace epochscope::ui
