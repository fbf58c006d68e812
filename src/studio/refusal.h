#pragma once

#include "network/input_error.h"

#include <QString>

namespace epochscope::studio {

/// Why something was not done. Nothing changed.
struct Refusal {
    explicit Refusal(const std::exception& error) : message(QString::fromStdString(messageOf(error))) {
        if (const auto* input = dynamic_cast<const InputError*>(&error)) {
            field = QString::fromStdString(input->field());
            suggestion = QString::fromStdString(input->suggestion());
        }
    }

    QString message;
    QString field; ///< As `InputError` has them.
    QString suggestion;
};

} // namespace epochscope::studio
