#include "window/device_hint.h"

#include "common/widgets.h"
#include "lab/advice.h"
#include "workflow/lab_work.h"

namespace epochscope::ui {

DeviceHint::DeviceHint(studio::Studio& studio, QWidget& picker) : m_studio(studio), m_picker(picker) {
    setObjectName("faster");
    setFocusPolicy(Qt::TabFocus);
    hide();
    m_calm.setSingleShot(true);
    m_calm.setInterval(2000);
    connect(&m_calm, &QTimer::timeout, this, &DeviceHint::tryDevices);
    for (const auto signal : {&studio::Studio::designChanged, &studio::Studio::hopfieldChanged,
                              &studio::Studio::devicesChanged}) {
        connect(&studio, signal, this, &DeviceHint::forget);
    }
    connect(&studio, &studio::Studio::runChanged, this, [this] {
        if (!m_hasTried && !m_calm.isActive() && m_studio.devices().size() > 1) {
            m_calm.start();
        }
    });
    connect(this, &QToolButton::clicked, this, [this] { m_studio.chooseDevice(m_faster); });
}

void DeviceHint::forget() {
    hide();
    m_hasTried = false;
    m_calm.stop();
    m_trial.cancel();
}

void DeviceHint::tryDevices() {
    const studio::Snapshot& run = m_studio.snapshot();
    const auto current = m_studio.deviceIndex();
    if (!m_picker.isVisible() || !m_studio.dataset() || !current || run.step == 0) {
        return;
    }
    m_hasTried = true;
    // After a change of device, the run's seconds are not this one's alone.
    const Edit moved = run.history.lastEditOf("device").value_or(Edit());
    m_trial.start(
        [devices = m_studio.devices(), opened = Opened{m_studio.design(), m_studio.dataset(), nullptr},
         own = *current,
         known = run.step > moved.step
                     ? (run.seconds - moved.seconds) / static_cast<double>(run.step - moved.step)
                     : 0](const Progress& progress) {
            const lab::Bench bench{devices, userProgramCache(),
                                   [&](const lab::Report&, double done) { progress(done); }};
            return findFasterDevice(bench, own, entrantFor(&opened).workload(), known);
        },
        [this](const std::optional<lab::FasterDevice>& faster) {
            if (faster) {
                m_faster = faster->device;
                const QString factor = QString::fromStdString(lab::factorText(faster->factor));
                setText(tr("%1 as fast on %2").arg(factor).arg(m_faster + 1));
                explain(this, text(),
                        tr("In a short trial, %1 trained this network %2 as fast. Click to go on there.")
                            .arg(QString::fromStdString(m_studio.devices().at(m_faster).name), factor));
                show();
            }
        });
}

} // namespace epochscope::ui
