#include "support/programs.h"

#include <QFileInfo>
#include <QProcess>
#include <gtest/gtest.h>

namespace epochscope::test {

Outcome runProgram(const QString& program, const QStringList& arguments, const Path& folder,
                   const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& entry : environment) {
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    }
    // The programs lie beside this one, or else on the PATH.
    const QFileInfo self(QString::fromStdString(::testing::internal::GetArgvs().front()));
    QProcess process;
    process.setProcessEnvironment(variables);
    process.setWorkingDirectory(qString(folder));
    process.start(self.exists() ? self.absolutePath() + '/' + program : program, arguments);
    constexpr int patienceMs = 300'000;
    EXPECT_TRUE(process.waitForFinished(patienceMs));
    EXPECT_EQ(process.exitStatus(), QProcess::NormalExit);
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace epochscope::test
