// `statescope-inspector`: reads the command line, and opens the window.
#include "base/result.h"
#include "base/spelling.h"
#include "gui/main_window.h"
#include "gui/panels/view_model.h"
#include "gui/session/workspace.h"
#include "words/labels.h"

#include <QApplication>
#include <QFile>
#include <QThreadPool>

#include <csignal>
#include <cstdio>

namespace inspector {
namespace {

constexpr int kWrongUse = 2;
constexpr const char* kHelp = R"(Usage: statescope-inspector [SOURCE...] [--pid N] [--connect HOST:PORT]

Shows and debugs the flow of a game's states. With no source it attaches to the
only running game, or to the next that starts.

SOURCE is a recording (.statescope), a crash journal, a JSON Lines file, or - for
a live pipe: game | statescope-inspector -
Several files are merged into one graph.

Options:
  --pid N              Attach to the game with this process ID; may be repeated
  --connect HOST:PORT  Attach to a game that listens on a port; may be repeated
  --token TOKEN        The secret that such a game was started with
  -h, --help           Show this help
  --version            Show the version

Environment:
  STATESCOPE_DIR       The folder in which games keep their sockets and journals
  STATESCOPE_TOKEN     Stands in for --token, and is not shown in lists of processes
)";

struct CommandLine {
    /// To print, in place of opening the window.
    const char* answer = nullptr;
    QStringList files;
    std::vector<uint32_t> pids;
    QStringList addresses;
    QString token;
};

Result<CommandLine> parse(const std::vector<std::string>& words) {
    CommandLine line;
    bool options = true;
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const std::string option = word.substr(0, word.find('='));
        const auto takeValue = [&] {
            return option != word ? word.substr(option.size() + 1) : ++i < words.size() ? words[i] : "";
        };
        if (!options || word == "-" || !word.starts_with('-')) {
            line.files.append(QFile::decodeName(word.c_str()));
        } else if (word == "--") {
            options = false;
        } else if (word == "--help" || word == "-h") {
            return CommandLine{kHelp};
        } else if (word == "--version") {
            return CommandLine{"statescope-inspector " STATESCOPE_VERSION "\n"};
        } else if (option == "--connect") {
            line.addresses.append(QString::fromStdString(takeValue()));
            if (!line.addresses.last().contains(':'))
                return Error{"--connect needs an address as HOST:PORT"};
        } else if (option == "--token") {
            line.token = QString::fromStdString(takeValue());
        } else if (option == "--pid") {
            const std::string value = takeValue();
            const int pid = QString::fromStdString(value).toInt();
            if (pid <= 0)
                return Error{"--pid needs a process ID, not " + jsonString(value) +
                             "; `statescope list` shows them"};
            line.pids.push_back(pid);
        } else {
            return Error{
                unknownName("option", word, {"--pid", "--connect", "--token", "--help", "--version"})};
        }
    }
    if (line.files.contains("-") && line.files.size() > 1)
        return Error{
            "a pipe cannot be merged with files here; open it alone, then use File > Add runs to the graph"};
    return line;
}

/// Without one, Qt would abort with a page about plug-ins.
bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

int showWindow(const CommandLine& line) {
    Workspace workspace;
    ViewModel model;
    MainWindow window(workspace, model);
    if (!line.files.isEmpty())
        workspace.open(line.files);
    for (const uint32_t pid : line.pids)
        workspace.attach(pid);
    for (const QString& address : line.addresses)
        workspace.connectTo(address, line.token);
    if (workspace.sessions().empty())
        workspace.attachAutomatically();
    // A game that is already running keeps the keyboard.
    const auto& games = workspace.watcher().games();
    window.setAttribute(Qt::WA_ShowWithoutActivating,
                        line.files.contains("-") || !line.addresses.isEmpty() ||
                            std::any_of(games.begin(), games.end(), std::mem_fn(&FoundGame::alive)));
    window.show();
    return QApplication::exec();
}

int fail(const std::string& message) {
    std::fprintf(stderr, "statescope-inspector: %s\n", message.c_str());
    return kWrongUse;
}

} // namespace
} // namespace inspector

int main(int argc, char** argv) {
    const auto line = inspector::parse({argv + 1, argv + argc});
    if (!line)
        return inspector::fail(line.error());
    if (line->answer)
        return std::fputs(line->answer, stdout) < 0 ? inspector::kWrongUse : 0;
    if (!inspector::hasDisplay())
        return inspector::fail("there is no display, as DISPLAY is not set; `statescope` works without one");

#ifdef SIGXFSZ
    // Passing a limit on file sizes is then an error to report. Unlike ignoring it, a game does not inherit
    // this.
    std::signal(SIGXFSZ, [](int) {});
#endif
    int count = 1;
    const QApplication application(count, argv);
    QApplication::setApplicationName("statescope-inspector");
    QApplication::setApplicationVersion(STATESCOPE_VERSION);
    QApplication::setDesktopFileName("statescope-inspector");
    const int status = inspector::showWindow(*line);
    // Cancelled work may still be using fonts, which go with the application.
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
