#include "common/number_text.h"

#include <QLocale>
#include <QObject>

#include <algorithm>
#include <cmath>

namespace epochscope::ui {

QString countText(std::uint64_t count) {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale.toString(qulonglong{count});
}

QString partsText(const Dataset& dataset) {
    const QString test =
        dataset.test ? QObject::tr(", %1 to test").arg(countText(dataset.test->rows)) : QString();
    return QObject::tr("%1 to train on, %2 to validate")
               .arg(countText(dataset.split.training.size()), countText(dataset.split.validation.size())) +
           test;
}

QString roughText(double amount) {
    const auto scaled = [&](double unit) {
        return QLocale().toString(amount / unit, 'f', amount < 9.95 * unit ? 1 : 0);
    };
    return amount >= 999'500 ? QObject::tr("%1 M").arg(scaled(1e6))
                             : (amount >= 999.5 ? QObject::tr("%1 k").arg(scaled(1e3)) : scaled(1));
}

QString valueText(double value, int digits) {
    const bool isPlain = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e7;
    return (isPlain ? QLocale().toString(value, 'f', 0) : QLocale().toString(value, 'g', digits))
        .replace('-', u'−')
        .toLower();
}

QString tickText(double value, double step) {
    if (std::abs(value) < step / 1000) {
        return QLocale().toString(0);
    }
    return valueText(value, static_cast<int>(std::clamp(std::log10(std::abs(value) / step) + 2, 2.0, 15.0)));
}

QString percentText(double percent) {
    return QObject::tr("%1%").arg(QLocale().toString(percent, 'f', 1));
}

QString durationText(double seconds) {
    const auto whole = static_cast<qint64>(std::min(seconds + 0.5, 1e12));
    if (whole >= 3600) {
        return QObject::tr("%1 h %2 min").arg(whole / 3600).arg(whole % 3600 / 60);
    }
    if (whole >= 60) {
        return QObject::tr("%1 min %2 s").arg(whole / 60).arg(whole % 60);
    }
    return QObject::tr("%1 s").arg(valueText(seconds, 2));
}

} // namespace epochscope::ui
