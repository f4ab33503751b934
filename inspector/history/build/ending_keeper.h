// Decides how a game ended, from its Failure and End records, which may come in either order.
#pragma once

#include "history/history.h"

#include <string_view>

namespace inspector {

class EndingKeeper {
public:
    explicit EndingKeeper(History& history) : m_history(history) {}

    /// `message` need not be valid UTF-8.
    void fail(const format::Failure& given, std::vector<CallFrame> calls, std::string_view message,
              bool isFromText);
    void end(const format::End& end);

private:
    History& m_history;
    int m_caughtSignal = 0;
    std::string m_signalMessage;
};

} // namespace inspector
