#include "settings/number_field.h"

#include "network/input_error.h"

#include <QLineEdit>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace epochscope::ui {
namespace {

/// 0, then 1, 2 and 5 times each power of ten.
std::vector<double> ladder(int lowestPower) {
    std::vector<double> rungs{0};
    for (int power = lowestPower; power < 10; ++power) {
        for (const int digit : {1, 2, 5}) {
            rungs.push_back(QString("%1e%2").arg(digit).arg(power).toDouble());
        }
    }
    return rungs;
}

} // namespace

NumberField::NumberField(const SettingInfo& setting) : m_setting(setting) {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(lineEdit(), &QLineEdit::textEdited, this, [this] { m_hasTyping = true; });
    connect(this, &QAbstractSpinBox::editingFinished, this, &NumberField::commit);
}

void NumberField::setValue(double value) {
    m_value = value;
    m_hasTyping = false;
    QLocale plain = locale();
    plain.setNumberOptions(QLocale::OmitGroupSeparator);
    lineEdit()->setText(
        value == m_setting.least && !specialValueText().isEmpty()
            ? specialValueText()
            : plain.toString(value, value == 0 || value >= 1e-6 ? 'f' : 'g', QLocale::FloatingPointShortest));
}

double NumberField::neighbour(double value, bool up) const {
    const bool isWhole = m_setting.type == SettingInfo::Type::Whole;
    if (isWhole && (m_setting.least <= 0 || m_setting.most < 1000)) {
        return value + (up ? 1 : -1);
    }
    if (m_setting.most <= 1) {
        const double next = (up ? std::floor(value * 20 + 1e-9) + 1 : std::ceil(value * 20 - 1e-9) - 1) / 20;
        return next > m_setting.most ? value : next;
    }
    const auto rungs = ladder(isWhole ? 0 : -5);
    const auto next = up ? std::ranges::upper_bound(rungs, value) : std::ranges::lower_bound(rungs, value);
    return up ? (next == rungs.end() ? value : *next) : (next == rungs.begin() ? value : *(next - 1));
}

void NumberField::stepBy(int steps) {
    commit();
    double value = m_value;
    for (int i = 0; i < std::abs(steps); ++i) {
        value = std::clamp(neighbour(value, steps > 0), m_setting.least, m_setting.most);
    }
    setValue(value);
    emit edited(value);
}

void NumberField::commit() {
    if (!std::exchange(m_hasTyping, false)) {
        return;
    }
    // A point is a decimal mark in any locale: 0.001 must never be read as one.
    const QString typed = text().trimmed();
    bool isNumber = false;
    double value = typed.toDouble(&isNumber);
    if (!isNumber) {
        value = typed.startsWith("0,") ? QString(typed).replace(',', '.').toDouble(&isNumber)
                                       : locale().toDouble(typed, &isNumber);
    }
    try {
        if (!isNumber) {
            throw InputError(
                tr("“%1” is not a number. Type one, such as %2.").arg(typed).arg(m_value).toStdString());
        }
        m_setting.check(value);
        setValue(value);
        emit edited(value);
    } catch (const InputError& error) {
        setValue(m_value);
        emit mistyped(error.what());
    }
}

void NumberField::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) {
        QAbstractSpinBox::wheelEvent(event);
    } else {
        event->ignore();
    }
}

} // namespace epochscope::ui
