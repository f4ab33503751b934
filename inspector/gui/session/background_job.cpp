// Hands work to the global thread pool, and posts the result to the job if it still exists.
#include "gui/session/background_job.h"

#include <QThreadPool>

#include <mutex>
#include <utility>

namespace inspector {

struct BackgroundJob::Address {
    std::mutex mutex;
    BackgroundJob* job = nullptr;
};

BackgroundJob::BackgroundJob() : m_address(std::make_shared<Address>()) {
    m_address->job = this;
}

BackgroundJob::~BackgroundJob() {
    const std::lock_guard lock(m_address->mutex);
    m_address->job = nullptr;
}

void BackgroundJob::start(Work work) {
    m_waiting = std::move(work);
    startWaiting();
}

void BackgroundJob::discard() {
    m_waiting = nullptr;
    m_discarded = true;
}

void BackgroundJob::startWaiting() {
    if (m_running || !m_waiting)
        return;
    m_running = true;
    m_discarded = false;
    QThreadPool::globalInstance()->start([address = m_address, work = std::exchange(m_waiting, nullptr)] {
        const Finish finish = work();
        const std::lock_guard lock(address->mutex);
        if (BackgroundJob* job = address->job) {
            const auto deliver = [job, finish] {
                const bool wanted = !job->m_discarded;
                job->m_running = false;
                job->startWaiting();
                if (wanted)
                    finish();
            };
            QMetaObject::invokeMethod(job, deliver, Qt::QueuedConnection);
        }
    });
}

} // namespace inspector
