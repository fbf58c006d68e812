#pragma once

#include "network/setting.h"

#include <QAbstractSpinBox>

namespace epochscope::ui {

/// A number that is typed, or stepped through round values. It explains a mistake rather than blocking keys.
class NumberField : public QAbstractSpinBox {
    Q_OBJECT

public:
    explicit NumberField(const SettingInfo& setting);

    void setValue(double value);
    void stepBy(int steps) override;
    [[nodiscard]] QSize sizeHint() const override { return {0, QAbstractSpinBox::sizeHint().height()}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

signals:
    void edited(double value);
    void mistyped(const QString& message);

protected:
    [[nodiscard]] StepEnabled stepEnabled() const override { return StepUpEnabled | StepDownEnabled; }
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] double neighbour(double value, bool up) const;
    void commit();

    SettingInfo m_setting;
    double m_value = 0;
    bool m_hasTyping = false;
};

} // namespace epochscope::ui
