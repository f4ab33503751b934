// Runs one of StateStack's loads on a thread of its own. Part of state_stack.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "manager_core.hpp"

#include <atomic>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

namespace statescope::detail {

class BackgroundJob {
public:
    BackgroundJob(const void* core, std::function<bool()> work) : m_core(core), m_work(std::move(work)) {}
    BackgroundJob(const BackgroundJob&) = delete;
    BackgroundJob& operator=(const BackgroundJob&) = delete;
    ~BackgroundJob() { wait(); }

    /// Does nothing the second time. If the system has no thread to give, the job has failed.
    void start() {
        if (m_thread.joinable() || finished())
            return;
#ifdef __cpp_exceptions
        try {
            m_thread = std::thread([this] { runOnThread(); });
        } catch (const std::system_error&) {
            m_outcome = Outcome::Failed;
        }
#else
        m_thread = std::thread([this] { runOnThread(); });
#endif
    }
    /// Returns at once if the job has not been started.
    void wait() {
        if (m_thread.joinable())
            m_thread.join();
    }

    bool running() const {
        return m_thread.joinable() && !finished();
    }
    bool finished() const {
        return m_outcome != Outcome::Pending;
    }
    bool succeeded() const {
        return m_outcome == Outcome::Succeeded;
    }

private:
    enum class Outcome { Pending, Succeeded, Failed };

    /// exit() destroys the calling thread's own objects before the static ones, which may be managers.
    struct ExitWatch {
        ~ExitWatch() { loadThread().exiting = loadThread().core != nullptr; }
    };

    void runOnThread() {
        [[maybe_unused]] static thread_local const ExitWatch watch{};
        loadThread().core = m_core;
        const bool succeeded = run();
        loadThread().core = nullptr;
        m_outcome = succeeded ? Outcome::Succeeded : Outcome::Failed;
    }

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

    const void* m_core;
    std::function<bool()> m_work;
    std::atomic<Outcome> m_outcome{Outcome::Pending};
    std::thread m_thread;
};

} // namespace statescope::detail

#endif
