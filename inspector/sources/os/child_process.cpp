#include "sources/os/child_process.h"

#include "words/labels.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): not every system's headers declare it.

namespace inspector {
namespace {

bool makePipe(int (&ends)[2]) {
    if (::pipe(ends) != 0)
        return false;
    for (const int end : ends)
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    return true;
}

std::vector<char*> environmentWith(const std::vector<std::string>& variables) {
    std::vector<char*> entries;
    entries.reserve(variables.size());
    for (const std::string& variable : variables)
        entries.push_back(const_cast<char*>(variable.c_str()));
    for (char** entry = environ; *entry; ++entry) {
        const auto replaces = [entry](const std::string& variable) {
            return std::strncmp(*entry, variable.c_str(), variable.find('=') + 1) == 0;
        };
        if (std::none_of(variables.begin(), variables.end(), replaces))
            entries.push_back(*entry);
    }
    entries.push_back(nullptr);
    return entries;
}

/// Runs in the forked child, where nothing may be allocated or locked.
[[noreturn]] void becomeProgram(const Launch& launch, char** arguments, char** variables, int lifeline,
                                int report) {
    // Qt ignores this signal, and the program would inherit that.
    std::signal(SIGPIPE, SIG_DFL);
    // Out of the way of the low numbers that scripts use.
    ::fcntl(lifeline, F_DUPFD, 64);
    environ = variables;
    if (launch.apart) {
        ::setsid();
        const int nothing = ::open("/dev/null", O_RDWR | O_CLOEXEC);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            ::dup2(nothing, stream);
    }
    if (launch.folder.empty() || ::chdir(launch.folder.c_str()) == 0)
        ::execvp(arguments[0], arguments);
    const int error = errno;
    [[maybe_unused]] const ssize_t written = ::write(report, &error, sizeof error);
    ::_exit(127);
}

ProgramExit waitFor(pid_t pid) {
    int status = 0;
    while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? ProgramExit{0, WTERMSIG(status), 0} : ProgramExit{0, 0, WEXITSTATUS(status)};
}

bool exists(const std::string& path, mode_t type) {
    struct stat info {};
    return ::stat(path.c_str(), &info) == 0 && (info.st_mode & S_IFMT) == type;
}

} // namespace

struct ChildProcess::Listener {
    std::mutex mutex;
    std::function<void(ProgramExit)> ended;
};

ChildProcess::ChildProcess(const Launch& launch, const std::vector<std::string>& variables,
                           std::function<void(ProgramExit)> ended)
    : m_listener(std::make_shared<Listener>()) {
    m_listener->ended = std::move(ended);
    std::vector<char*> arguments{const_cast<char*>(launch.program.c_str())};
    for (const std::string& argument : launch.arguments)
        arguments.push_back(const_cast<char*>(argument.c_str()));
    arguments.push_back(nullptr);
    std::vector<char*> environment = environmentWith(variables);

    int report[2] = {-1, -1};
    int lifeline[2] = {-1, -1};
    const pid_t pid = makePipe(report) && makePipe(lifeline) ? ::fork() : -1;
    if (pid == 0)
        becomeProgram(launch, arguments.data(), environment.data(), lifeline[1], report[1]);
    if (pid < 0)
        m_startError = errno;
    ::close(report[1]);
    ::close(lifeline[1]);
    m_lifeline = lifeline[0];
    while (pid > 0 && ::read(report[0], &m_startError, sizeof m_startError) < 0 && errno == EINTR) {
    }
    ::close(report[0]);
    if (m_startError != 0) {
        if (pid > 0)
            waitFor(pid);
        return;
    }
    m_pid = pid;
    std::thread([pid, listener = m_listener] {
        const ProgramExit exit = waitFor(pid);
        const std::lock_guard lock(listener->mutex);
        if (listener->ended)
            listener->ended(exit);
    }).detach();
}

ChildProcess::~ChildProcess() {
    ::close(m_lifeline);
    const std::lock_guard lock(m_listener->mutex);
    m_listener->ended = nullptr;
}

bool ChildProcess::hasSurvivors() const {
    pollfd watched{m_lifeline, POLLIN, 0};
    return ::poll(&watched, 1, 0) <= 0;
}

std::string cannotStart(const Launch& launch, int error) {
    const std::string lead = "cannot start " + jsonString(launch.program) + ": ";
    if (!launch.folder.empty() && !exists(launch.folder, S_IFDIR))
        return lead + "its working folder " + jsonString(launch.folder) + " does not exist";
    const bool relative = !launch.folder.empty() && !launch.program.starts_with('/');
    const std::string path = relative ? launch.folder + '/' + launch.program : launch.program;
    const bool searched = launch.program.find('/') == std::string::npos;
    if (error == ENOENT && searched)
        return lead + "it is not in PATH; " +
               (exists(path, S_IFREG) ? "write " + jsonString("./" + launch.program) : "give its path");
    if (error == ENOENT)
        return lead + (exists(path, S_IFREG) ? "the interpreter that it names does not exist"
                                             : "there is no such file; check the path, or build the game");
    if (exists(path, S_IFDIR))
        return lead + "it is a folder; name the game's program";
    return lead + std::strerror(error) + (error == EACCES ? "; is it executable?" : "");
}

int recordedSignal(int signal) {
    constexpr int kInLinuxOrder[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS, SIGFPE,
                                     SIGKILL, SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM};
    const int* found = std::find(std::begin(kInLinuxOrder), std::end(kInLinuxOrder), signal);
    if (found != std::end(kInLinuxOrder))
        return static_cast<int>(found - kInLinuxOrder) + 1;
    return signal == SIGSYS ? 31 : signal > 15 ? signal : 0;
}

bool processExists(uint32_t pid) {
    return pid > 0 && pid <= INT32_MAX && (::kill(static_cast<pid_t>(pid), 0) == 0 || errno == EPERM);
}

} // namespace inspector
