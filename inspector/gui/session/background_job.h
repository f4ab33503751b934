// Runs work off the UI thread, one piece at a time, and brings its result back.
#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace inspector {

/// Destroying it never waits: the work runs to its end and its result is dropped. So work must own all that
/// it reads.
class BackgroundJob : public QObject {
public:
    /// Runs on the job's own thread, the UI thread.
    using Finish = std::function<void()>;
    using Work = std::function<Finish()>;

    BackgroundJob();
    ~BackgroundJob() override;

    /// Runs after the work that is under way, in place of any that waits.
    void start(Work work);
    /// Drops the work that waits, and the result of that which is under way.
    void discard();

private:
    void startWaiting();

    struct Address;
    std::shared_ptr<Address> m_address;
    Work m_waiting;
    bool m_running = false;
    bool m_discarded = false;
};

} // namespace inspector
