#include "history/build/ending_keeper.h"

#include "base/strings.h"

#include <utility>

namespace inspector {

void EndingKeeper::fail(const format::Failure& given, std::vector<CallFrame> calls, std::string_view message,
                        bool isFromText) {
    // A journal gives it early, so its moment is kept. In a text it comes at that moment.
    if (given.signal == 0 && !m_history.failure && !isFromText)
        m_history.failedAt = given.at;
    if (m_history.failureCalls.empty() || !m_history.failure)
        m_history.failureCalls = std::move(calls);
    // A game may survive a signal, so only its End makes a crash of that.
    if (given.signal != 0) {
        m_caughtSignal = given.signal;
        m_signalMessage = validUtf8(message);
        return;
    }
    if (!m_history.failure)
        m_history.failure = validUtf8(message);
    if (m_history.ending != Ending::Running)
        m_history.ending = Ending::Crashed;
}

void EndingKeeper::end(const format::End& end) {
    m_history.ending = end.how == format::EndKind::Exited    ? Ending::Exited
                       : end.how == format::EndKind::Crashed ? Ending::Crashed
                                                             : Ending::Unknown;
    if (m_history.ending == Ending::Crashed && !m_history.failure && !m_signalMessage.empty())
        m_history.failure = m_signalMessage;
    if (m_history.failure)
        m_history.ending = Ending::Crashed;
    if (m_history.ending == Ending::Exited)
        m_history.failureCalls.clear();
    m_history.signal = end.signal == 0 && m_history.ending == Ending::Crashed ? m_caughtSignal : end.signal;
    m_history.exitCode = end.exitCode;
}

} // namespace inspector
