#include "support/programs.h"

#include <QFileInfo>
#include <gtest/gtest.h>

#include <csignal>

namespace epochscope::test {
namespace {

constexpr int patienceMs = 300'000;

} // namespace

QString builtFile(const QString& name) {
    const QFileInfo self(QString::fromStdString(::testing::internal::GetArgvs().front()));
    return self.exists() ? self.absolutePath() + '/' + name : name;
}

Program::Program(const QString& program, const QStringList& arguments, const Path& folder,
                 const QStringList& environment, const std::function<void()>& prepare) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& entry : environment) {
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    }
    m_process.setProcessEnvironment(variables);
    m_process.setWorkingDirectory(qString(folder));
    m_process.setChildProcessModifier(prepare);
    m_process.setReadChannel(QProcess::StandardError);
    m_process.start(builtFile(program), arguments);
    EXPECT_TRUE(m_process.waitForStarted());
}

bool Program::says(const std::string& words) {
    while (m_said.find(words) == std::string::npos && m_process.waitForReadyRead(patienceMs)) {
        m_said += m_process.readAllStandardError().toStdString();
    }
    return m_said.find(words) != std::string::npos;
}

void Program::signal(int number) const {
    if (m_process.processId() > 0) {
        kill(static_cast<pid_t>(m_process.processId()), number);
    }
}

Outcome Program::finish() {
    EXPECT_TRUE(m_process.state() == QProcess::NotRunning || m_process.waitForFinished(patienceMs));
    return {m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
            m_process.readAllStandardOutput().toStdString(),
            m_said + m_process.readAllStandardError().toStdString()};
}

Outcome runProgram(const QString& program, const QStringList& arguments, const Path& folder,
                   const QStringList& environment) {
    Outcome outcome = Program(program, arguments, folder, environment).finish();
    EXPECT_NE(outcome.status, -1) << outcome.err;
    return outcome;
}

} // namespace epochscope::test
