#include "hook/windows/wine.h"

#include "support/sandbox.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QThread>

namespace testing {
namespace {

constexpr int kSetupPatienceMs = 500'000;

QString workFile(const QString& name) {
    return QStringLiteral(WORK_FOLDER "/") + name;
}

QProcessEnvironment wineEnvironment() {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.insert("WINEPREFIX", workFile("prefix"));
    variables.insert("WINEDEBUG", "-all");
    // No add-ons to download, no entries in the user's menus, and no crash dialog.
    variables.insert("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=");
    variables.insert("LC_ALL", "C.UTF-8");
    variables.remove("DISPLAY");
    variables.remove("WAYLAND_DISPLAY");
    return variables;
}

/// Its output goes to a file, because the processes that Wine leaves running would hold a pipe open.
QString runStep(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.setProcessEnvironment(wineEnvironment());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(workFile("step.log"));
    process.start(program, arguments);
    if (!process.waitForStarted(kPatienceMs))
        return program + " is missing; `scripts/test --full` installs it";
    if (process.waitForFinished(kSetupPatienceMs) && process.exitStatus() == QProcess::NormalExit &&
        process.exitCode() == 0)
        return {};
    return program + ' ' + arguments.join(' ') + " failed:\n" + readFile(workFile("step.log")).right(3000);
}

QString crossBuild() {
    const QString problem =
        runStep(CMAKE_PROGRAM, {"-S", sourceFile("tests/hook/windows/programs"), "-B", workFile("programs"),
                                "--toolchain", sourceFile("cmake/mingw-w64.cmake")});
    return !problem.isEmpty() ? problem
                              : runStep(CMAKE_PROGRAM, {"--build", workFile("programs"), "--parallel",
                                                        QString::number(QThread::idealThreadCount())});
}

} // namespace

QString prepareWine() {
    if (QString problem = crossBuild(); !problem.isEmpty())
        return problem;
    // A server may be left from a run that was cut short.
    endWine();
    QDir().mkpath(workFile("prefix"));
    // The server stays between programs, which saves starting Wine's services for each, but not for ever.
    const QString problem = runStep("wineserver", {"-p60"});
    return !problem.isEmpty() ? problem : runStep("wine", {"cmd", "/c", "exit"});
}

void endWine() {
    runStep("wineserver", {"--kill"});
    runStep("wineserver", {"--wait"});
}

QString windowsFile(const QString& name) {
    return workFile("programs/bin/" + name);
}

QString windowsPath(const QString& path) {
    return "Z:" + QString(path).replace('/', '\\');
}

WindowsProgram::WindowsProgram(const QString& name, const QStringList& arguments,
                               const QStringList& variables) {
    QProcessEnvironment environment = wineEnvironment();
    environment.insert("STATESCOPE_DIR", windowsPath(qEnvironmentVariable("STATESCOPE_DIR")));
    environment.insert("STATESCOPE_LISTEN", "0");
    environment.insert("STATESCOPE_TOKEN", kToken);
    for (const QString& entry : variables) {
        if (entry.endsWith('='))
            environment.remove(entry.chopped(1));
        else
            environment.insert(entry.section('=', 0, 0), entry.section('=', 1));
    }
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(windowsFile(""));
    m_process.start("wine", QStringList(windowsFile(name)) + arguments);
    m_process.waitForStarted(kPatienceMs);
}

WindowsProgram::~WindowsProgram() {
    m_process.kill();
    m_process.waitForFinished(kPatienceMs);
}

bool WindowsProgram::readMore() {
    const bool running = m_process.state() != QProcess::NotRunning;
    m_process.waitForReadyRead(20);
    out += m_process.readAllStandardOutput();
    err += m_process.readAllStandardError().replace("\r", "");
    return running;
}

bool WindowsProgram::prints(const QByteArray& text) {
    const QDeadlineTimer deadline(kPatienceMs);
    while (!out.contains(text) && !deadline.hasExpired() && readMore()) {
    }
    return out.contains(text);
}

QString WindowsProgram::address() {
    const QByteArray lead = "Listening on ";
    const QDeadlineTimer deadline(kPatienceMs);
    do {
        const qsizetype start = err.indexOf(lead);
        const qsizetype end = err.indexOf('\n', start);
        if (start >= 0 && end >= 0)
            return err.first(end).sliced(start + lead.size());
    } while (!deadline.hasExpired() && readMore());
    return {};
}

int WindowsProgram::finish(const QByteArray& line) {
    if (!line.isEmpty())
        m_process.write(line + '\n');
    m_process.closeWriteChannel();
    m_process.waitForFinished(kPatienceMs);
    const bool exited = !readMore() && m_process.exitStatus() == QProcess::NormalExit;
    return exited ? m_process.exitCode() : -1;
}

} // namespace testing
