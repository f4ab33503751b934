// A program that the benchmark runs, with its output and what it used.
#pragma once

#include <string>
#include <vector>

namespace bench {

using Words = std::vector<std::string>;

/// Whatever goes wrong throws std::runtime_error. The destructor kills a child that still runs.
class Child {
public:
    /// `environment` holds NAME=VALUE entries to add.
    explicit Child(const Words& command, const Words& environment = {});
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Waits for what the child gives to report() under this name.
    double figure(const std::string& name);
    void writeLine();
    void closeInput();
    void signal(int number);
    /// Waits for its end, and returns all its output. Its exit status must not pass `mostStatus`.
    const std::string& finish(int mostStatus = 0);

    int pid() const { return m_pid; }
    /// Of all its threads, in the kernel too: so far, or in all once it has finished.
    double cpuNs() const;
    /// Known once it has finished.
    double peakBytes() const { return m_peakBytes; }

private:
    bool readMore();
    /// Adds the last line of the child's standard error.
    [[noreturn]] void fail(const std::string& how) const;

    std::string m_name;
    int m_pid = 0;
    int m_input = -1;
    int m_output = -1;
    int m_errors = -1;
    std::string m_text;
    double m_cpuNs = 0;
    double m_peakBytes = 0;
};

} // namespace bench
