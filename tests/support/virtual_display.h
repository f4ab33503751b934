// An X server of a test's own.
#pragma once

#include "support/sandbox.h"

#include <QProcess>

namespace testing {

/// Runs Xvfb on a free display while it lives.
class VirtualDisplay {
public:
    VirtualDisplay() {
        m_server.start("Xvfb",
                       {"-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"});
        while (!m_server.canReadLine() && m_server.waitForReadyRead(kPatienceMs)) {
        }
        if (m_server.canReadLine())
            m_name = ':' + m_server.readLine().trimmed();
    }
    ~VirtualDisplay() {
        m_server.terminate();
        m_server.waitForFinished(kPatienceMs);
    }

    /// For DISPLAY; empty if the server did not start.
    QByteArray name() const { return m_name; }

private:
    QProcess m_server;
    QByteArray m_name;
};

} // namespace testing
