// Runs one of StateStack's loads on a thread of its own. Part of state_stack.hpp.
#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <utility>

namespace statescope::detail {

class BackgroundJob {
public:
    explicit BackgroundJob(std::function<bool()> work) : m_work(std::move(work)) {}
    BackgroundJob(const BackgroundJob&) = delete;
    BackgroundJob& operator=(const BackgroundJob&) = delete;
    ~BackgroundJob() { wait(); }

    /// Does nothing the second time.
    void start() {
        if (!m_thread.joinable() && m_outcome == Outcome::None)
            m_thread = std::thread([this] { m_outcome = run() ? Outcome::Succeeded : Outcome::Failed; });
    }
    /// Returns at once if the job has not been started.
    void wait() {
        if (m_thread.joinable())
            m_thread.join();
    }

    bool running() const { return m_thread.joinable() && !finished(); }
    bool finished() const { return m_outcome != Outcome::None; }
    bool succeeded() const { return m_outcome == Outcome::Succeeded; }

private:
    enum class Outcome { None, Succeeded, Failed };

    bool run() {
#ifdef __cpp_exceptions
        try {
            return m_work();
        } catch (...) {
            return false;
        }
#else
        return m_work();
#endif
    }

    std::function<bool()> m_work;
    std::atomic<Outcome> m_outcome{Outcome::None};
    std::thread m_thread;
};

} // namespace statescope::detail
