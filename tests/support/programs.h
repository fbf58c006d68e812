#pragma once

#include "network/json.h"
#include "readers/files.h"

#include <QProcess>

namespace epochscope::test {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// The programs lie beside the test's own, or else on the PATH.
QString builtFile(const QString& name);

/// One of the built programs, started in `folder`. `prepare` runs in the child, before the program does.
class Program {
public:
    Program(const QString& program, const QStringList& arguments, const Path& folder,
            const QStringList& environment = {}, const std::function<void()>& prepare = {});
    /// Waits until its standard error has these words in it. False if it ends first.
    bool says(const std::string& words);
    void signal(int number) const;
    /// Waits for its end. The status is -1 if it was killed.
    Outcome finish();

private:
    QProcess m_process;
    std::string m_said;
};

/// Runs one of the built programs in `folder`. `environment` holds NAME=value entries.
Outcome runProgram(const QString& program, const QStringList& arguments, const Path& folder,
                   const QStringList& environment = {});

} // namespace epochscope::test
