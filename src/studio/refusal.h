#pragma once

#include "network/input_error.h"

#include <QString>

namespace epochscope::studio {

/// Why something was not done. Nothing changed.
struct Refusal {
    explicit Refusal(const std::exception& error) : message(QString::fromStdString(messageOf(error))) {
        if (const auto* input = dynamic_cast<const InputError*>(&error)) {
            field = QString::fromStdString(input->field());
        }
    }

    QString message;
    QString field; ///< As `InputError` has it.
};

} // namespace epochscope::studio
