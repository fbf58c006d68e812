#pragma once

#include "samples/dataset.h"

#include <QString>

#include <cstdint>

// Numbers for the eye, in the user's locale.
namespace epochscope::ui {

/// "235,146".
QString countText(std::uint64_t count);
/// "120 to train on, 30 to validate".
QString partsText(const Dataset& dataset);
/// "7.1 M".
QString roughText(double amount);
/// "0.0312" or "1.2e-07".
QString valueText(double value, int digits = 3);
/// With as many digits as ticks `step` apart need.
QString tickText(double value, double step);
/// "89.4%", from 0 to 100.
QString percentText(double percent);
/// "3 s", "2 min 5 s" or "1 h 20 min".
QString durationText(double seconds);

} // namespace epochscope::ui
