#pragma once

#include "network/json.h"
#include "readers/files.h"

#include <QStringList>

namespace epochscope::test {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// Runs one of the built programs in `folder`. `environment` holds NAME=value entries.
Outcome runProgram(const QString& program, const QStringList& arguments, const Path& folder,
                   const QStringList& environment = {});

} // namespace epochscope::test
