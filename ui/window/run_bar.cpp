#include "window/run_bar.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "network/text.h"
#include "window/device_hint.h"

#include <QAction>
#include <QPainter>
#include <QStandardItemModel>

#include <array>
#include <cmath>

namespace epochscope::ui {
namespace {

using State = studio::Snapshot::State;

/// Steps a second. The last, 0, is unlimited.
constexpr std::array<double, 14> paces{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 0};
constexpr int progressHeight = 2;

QToolButton* buttonFor(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName());
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIconSize(QSize(18, 18) * theme().zoom);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QString deviceText(const Device& device) {
    const QString type = device.type == DeviceType::Accelerator ? RunBar::tr("Accelerator")
                                                                : QString(typeName(device.type)).toUpper();
    return RunBar::tr("%1 · %2 · %3 · %4 units")
        .arg(type, QString::fromStdString(device.name), QString::fromStdString(bytesText(device.memory)),
             countText(device.computeUnits));
}

} // namespace

RunBar::RunBar(studio::Studio& studio, QAction* gallery) : m_studio(studio) {
    setObjectName("bar");
    createActions();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(space::normal, space::tight, space::loose, space::normal);
    row->setSpacing(space::tight);
    QToolButton* home = buttonFor(gallery);
    home->setToolButtonStyle(Qt::ToolButtonIconOnly);
    row->addWidget(home);
    for (QAction* action : actions()) {
        row->addWidget(buttonFor(action));
    }
    addPace(*row);
    // A Hopfield network takes no steps.
    QList<QWidget*> forTraining = findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    forTraining.removeOne(home);
    connect(&studio, &studio::Studio::lessonChanged, this, [this, forTraining] {
        for (QWidget* widget : forTraining) {
            widget->setVisible(!m_studio.design().hopfield);
        }
    });

    m_devices->setObjectName("device");
    m_devices->setPlaceholderText(tr("Looking for devices…"));
    m_devices->setAccessibleName(tr("Device"));
    m_devices->setMinimumContentsLength(12);
    m_devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_devices->setMinimumWidth(fontMetrics().height() * 10);
    m_devices->setMaximumWidth(fontMetrics().height() * 30);
    row->addWidget(m_devices);
    row->addWidget(new DeviceHint(studio, *m_devices));
    m_status->setObjectName("status");
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    m_status->setMinimumWidth(fontMetrics().height() * 12);
    row->addWidget(m_status, 1);

    connect(m_devices, &QComboBox::activated, &studio, &studio::Studio::chooseDevice);
    connect(&studio, &studio::Studio::devicesChanged, this, &RunBar::showDevices);
    connect(&studio, &studio::Studio::designChanged, this, &RunBar::showPace);
    connect(&studio, &studio::Studio::runChanged, this, &RunBar::showRun);
    showRun();
}

void RunBar::createActions() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& keys,
                            const QString& help, const auto& command) {
        QAction* action = addAction(icon(name), text, keys, this, [this, command] {
            const bool wasTraining = m_studio.isTraining();
            commitTyping();
            command(wasTraining);
        });
        action->setObjectName(name);
        action->setToolTip(plainTip(help.arg(keys.toString(QKeySequence::NativeText))));
        return action;
    };
    m_train = add("train", {}, Qt::Key_F5, tr("Start or pause training. (%1)"),
                  [this](bool wasTraining) { m_studio.setTraining(!wasTraining); });
    m_step = add("step", tr("&Step"), Qt::Key_F6,
                 tr("Learn from one batch: forward, backward and one update of the weights. (%1)"),
                 [this](bool) { m_studio.step(); });
    m_reset = add("reset", tr("R&eset"), Qt::Key_F7,
                  tr("Forget what was learnt and go back to the first weights. (%1)"),
                  [this](bool) { m_studio.reset(); });
}

void RunBar::addPace(QHBoxLayout& row) {
    m_pace->setObjectName("pace");
    m_pace->setRange(0, static_cast<int>(paces.size()) - 1);
    m_pace->setPageStep(3);
    m_pace->setFixedWidth(fontMetrics().height() * 6);
    explain(m_pace, tr("Pace"),
            tr("Steps a second. Slow down to follow what happens; the pace never changes a result."));
    m_paceText->setFixedWidth(fontMetrics().horizontalAdvance(tr("%1 steps/s").arg(countText(10000))) +
                              space::tight);
    connect(m_pace, &QSlider::valueChanged, this, [this](int notch) { m_studio.setPace(paces.at(notch)); });
    row.addSpacing(space::normal);
    row.addWidget(plainLabel(tr("Pace"), "muted"));
    row.addWidget(m_pace);
    row.addWidget(m_paceText);
}

void RunBar::showPace() {
    const double pace = m_studio.design().pace;
    const auto* notch = pace == 0 ? paces.end() - 1 : std::lower_bound(paces.begin(), paces.end() - 2, pace);
    const QSignalBlocker quiet(m_pace);
    m_pace->setValue(static_cast<int>(notch - paces.begin()));
    m_paceText->setText(pace == 0 ? tr("unlimited")
                                  : (pace == 1 ? tr("1 step/s") : tr("%1 steps/s").arg(valueText(pace))));
}

void RunBar::showDevices() {
    m_devices->clear();
    m_devices->setPlaceholderText(tr("No OpenCL device"));
    for (const Device& device : m_studio.devices()) {
        const QString number =
            m_studio.devices().size() > 1 ? QString("%1  ").arg(m_devices->count() + 1) : QString();
        m_devices->addItem(number + deviceText(device));
        m_devices->setItemData(m_devices->count() - 1,
                               plainTip(QString::fromStdString(device.platform + '\n' + device.driver)),
                               Qt::ToolTipRole);
    }
    if (!m_studio.deviceAdvice().isEmpty() && m_devices->count() > 0) {
        auto* advice = new QStandardItem(m_studio.deviceAdvice());
        advice->setEnabled(false);
        qobject_cast<QStandardItemModel*>(m_devices->model())->appendRow(advice);
    }
    const auto chosen = m_studio.deviceIndex();
    m_devices->setCurrentIndex(chosen ? static_cast<int>(*chosen) : -1);
    showRun();
}

void RunBar::showRun() {
    const studio::Snapshot& snapshot = m_studio.snapshot();
    const bool canRun = m_studio.dataset() && m_studio.deviceIndex();
    const bool showsPause = canRun && m_studio.isTraining();
    if (const QString text = showsPause ? tr("&Pause") : tr("&Train"); text != m_train->text()) {
        m_train->setText(text);
        m_train->setIcon(icon(showsPause ? "pause" : "play", &Theme::onAccent));
        m_train->setIconVisibleInMenu(false);
    }
    m_train->setEnabled(canRun);
    m_step->setEnabled(canRun && snapshot.state <= State::Training);
    m_reset->setEnabled(canRun);

    QStringList help{tr("The processor or graphics card that trains. Changing it keeps the weights.")};
    if (!snapshot.kernels.empty()) {
        help << tr("In use: %1, with %2.")
                    .arg(QString::fromStdString(snapshot.device.name),
                         QString::fromStdString(snapshot.kernels));
    }
    m_devices->setToolTip(plainTip((help << m_studio.deviceAdvice()).join('\n').trimmed()));

    QStringList parts;
    if (!snapshot.history.points.empty()) {
        parts << tr("epoch %1 of %2")
                     .arg(countText(snapshot.step / snapshot.stepsInEpoch),
                          countText(std::max(snapshot.totalSteps, snapshot.step) / snapshot.stepsInEpoch));
        parts << (snapshot.samplesPerSecond > 0 ? tr("%1 samples/s").arg(roughText(snapshot.samplesPerSecond))
                                                : tr("step %1").arg(countText(snapshot.step)));
    }
    if (snapshot.secondsLeft > 0) {
        parts << tr("%1 left").arg(durationText(std::ceil(snapshot.secondsLeft)));
    }
    m_status->display(parts.join(" · "));
    update(0, height() - progressHeight, width(), progressHeight);
}

void RunBar::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const studio::Snapshot& snapshot = m_studio.snapshot();
    const double done = static_cast<double>(snapshot.step) / static_cast<double>(snapshot.totalSteps);
    if (done < 1) {
        QPainter(this).fillRect(QRectF(0, height() - progressHeight, width() * done, progressHeight),
                                theme().accent);
    }
}

} // namespace epochscope::ui
