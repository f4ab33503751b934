#include "support/puppets.h"

#include "journal/folder.h"

#include <QFile>
#include <QRegularExpression>

namespace testing {

QString puppetProgram() {
    return qEnvironmentVariable("HOOK_PUPPET", program("hook-puppet"));
}

QByteArray word(const QByteArray& text) {
    return text.toPercentEncoding();
}

QStringList journalsIn(const QString& folder) {
    QStringList paths;
    statescope::journal::forEachJournal(QFile::encodeName(folder).constData(),
                                        [&paths](const char* path) { paths << QFile::decodeName(path); });
    paths.sort();
    return paths;
}

Puppet::Puppet(const QStringList& environment, const QStringList& wrapper)
    : Process(wrapper.value(0, puppetProgram()), (wrapper + QStringList{puppetProgram()}).mid(1),
              environment) {}

void Puppet::tell(const QByteArray& commands) {
    const QByteArray lines = QByteArray(commands).replace(" | ", "\n");
    m_unanswered += lines.count('\n') + 1;
    write(lines);
}

QByteArray Puppet::ask(const QByteArray& commands) {
    tell(commands);
    QByteArray answer;
    for (; m_unanswered > 0; --m_unanswered) {
        while (!process().canReadLine()) {
            if (!process().waitForReadyRead(kPatienceMs))
                return "no answer";
        }
        answer = process().readLine().chopped(1);
    }
    return answer;
}

QString Puppet::journal() {
    const QString folder = process().processEnvironment().value("STATESCOPE_DIR");
    const auto own = [&] { return journalsIn(folder).filter('/' + pidText() + '-'); };
    QStringList found;
    return eventually([&] { return !(found = own()).isEmpty(); }) ? found.last() : QString();
}

int Puppet::quit() {
    closeInput();
    return finish();
}

PuppetGame::PuppetGame(const QString& firstLine, const QStringList& environment)
    : Process(program("puppet-game"), {firstLine}, environment) {
    nextLine("done ");
}

int PuppetGame::perform(const QByteArray& line) {
    write(line);
    const QByteArray frame = nextLine("done ");
    return frame.isEmpty() ? -1 : frame.toInt();
}

QByteArray recordScript(const QString& script) {
    QString text = "use:screens " + script;
    const QRegularExpression innermostRepeat(R"((\d+)\*\( ([^()]*)\) ?)");
    for (QRegularExpressionMatch found; (found = innermostRepeat.match(text)).hasMatch();) {
        text.replace(found.capturedStart(), found.capturedLength(),
                     found.captured(2).repeated(found.captured(1).toInt()));
    }
    const QStringList commands = text.split(' ', Qt::SkipEmptyParts).replaceInStrings(":", " ");
    const qsizetype start = commands.indexOf("start");

    const Sandbox sandbox;
    QStringList arguments{"run", "-o", sandbox.path("run.statescope")};
    if (start >= 0)
        arguments << "--start"
                  << "forced";
    const Finished finished = run(program("statescope"), arguments << "--" << program("hook-puppet"),
                                  commands.join('\n').toUtf8() + '\n');
    if (finished.exitCode != 0 && !script.contains("raise"))
        qFatal("the script ended with %d: %s", finished.exitCode, finished.err.constData());
    if (start >= 0 && finished.out.split('\n').value(start) != "1")
        qFatal("the script's start was not forced: %s", finished.err.constData());
    return readFile(sandbox.path("run.statescope"));
}

} // namespace testing
