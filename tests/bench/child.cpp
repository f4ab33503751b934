// Starts a child on two pipes, and reaps it with its resource usage.
#include "child.h"

#include "measure.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {
namespace {

constexpr int kPatienceMs = 600'000;

[[noreturn]] void become(Words command, Words environment) {
    for (std::string& entry : environment)
        putenv(entry.data());
    std::vector<char*> arguments;
    for (std::string& word : command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execvp(arguments[0], arguments.data());
    std::perror(arguments[0]);
    _exit(127);
}

} // namespace

Child::Child(const Words& command, const Words& environment) {
    for (const std::string& word : command)
        m_name += (m_name.empty() ? "" : " ") + word.substr(word.rfind('/') + 1);
    int input[2];
    int output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        throw std::runtime_error("there is no pipe for `" + m_name + '`');
    m_errors = memfd_create("errors", MFD_CLOEXEC);
    m_pid = fork();
    if (m_pid < 0)
        throw std::runtime_error("cannot start `" + m_name + '`');
    if (m_pid == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(m_errors, STDERR_FILENO);
        become(command, environment);
    }
    close(input[0]);
    close(output[1]);
    m_input = input[1];
    m_output = output[0];
}

Child::~Child() {
    if (m_pid > 0) {
        kill(m_pid, SIGKILL);
        waitpid(m_pid, nullptr, 0);
    }
    close(m_input);
    close(m_output);
    close(m_errors);
}

void Child::fail(const std::string& how) const {
    std::string said(std::max<off_t>(lseek(m_errors, 0, SEEK_END), 0), '\0');
    said.resize(std::max<ssize_t>(pread(m_errors, said.data(), said.size(), 0), 0));
    said.erase(said.find_last_not_of('\n') + 1);
    said.erase(0, said.rfind('\n') + 1);
    throw std::runtime_error('`' + m_name + "` " + how + (said.empty() ? "" : ": " + said));
}

bool Child::readMore() {
    pollfd wait{m_output, POLLIN, 0};
    if (poll(&wait, 1, kPatienceMs) <= 0)
        fail("does not answer");
    char bytes[4096];
    const ssize_t count = read(m_output, bytes, sizeof bytes);
    m_text.append(bytes, std::max<ssize_t>(count, 0));
    return count > 0;
}

double Child::figure(const std::string& name) {
    do {
        const size_t at = ('\n' + m_text).find('\n' + name + ' ');
        if (at != std::string::npos && m_text.find('\n', at) != std::string::npos)
            return std::stod(m_text.substr(at + name.size()));
    } while (readMore());
    fail("ended without reporting \"" + name + '"');
}

void Child::writeLine() {
    if (write(m_input, "\n", 1) != 1)
        fail("takes no input");
}

void Child::closeInput() {
    close(m_input);
    m_input = -1;
}

void Child::signal(int number) {
    if (m_pid > 0)
        kill(m_pid, number);
}

const std::string& Child::finish(int mostStatus) {
    while (readMore()) {
    }
    int status = 0;
    rusage usage{};
    wait4(m_pid, &status, 0, &usage);
    m_pid = 0;
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
        m_cpuNs += static_cast<double>(time.tv_sec * kSecondNs + time.tv_usec * 1000);
    m_peakBytes = static_cast<double>(usage.ru_maxrss) * 1024;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > mostStatus)
        fail("failed");
    return m_text;
}

double Child::cpuNs() const {
    if (m_pid == 0)
        return m_cpuNs;
    clockid_t clock{};
    if (waitpid(m_pid, nullptr, WNOHANG) != 0 || clock_getcpuclockid(m_pid, &clock) != 0)
        fail("has ended early");
    return static_cast<double>(nowNs(clock));
}

} // namespace bench
