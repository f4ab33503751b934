// A game may close every descriptor, and then get our numbers for files of its own.
#pragma once

#include "platform/files.h"

namespace statescope::platform {

/// A handle that remembers what it was opened for. Copies share it; nothing closes it but close().
class OwnHandle {
public:
    OwnHandle() = default;
    explicit OwnHandle(Handle handle) : m_handle(handle), m_identity(identityOf(handle)) {}

    Handle get() const { return m_handle; }
    bool isSet() const { return m_handle != kNoHandle; }
    /// Whether someone else has closed it.
    bool isLost() const { return isSet() && identityOf(m_handle) != m_identity; }

    /// Only forgets one that is lost.
    void close() {
        if (!isLost())
            closeHandle(m_handle);
        m_handle = kNoHandle;
    }

private:
    Handle m_handle = kNoHandle;
    uint64_t m_identity = 0;
};

} // namespace statescope::platform
