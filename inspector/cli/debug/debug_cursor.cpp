// The commands of `statescope debug` that move the cursor.
#include "cli/debug/debug_session.h"
#include "history/queries.h"

namespace inspector::cli {
namespace {

/// Unlike Cursor::goToTransition(), it leaves the selection to `select`.
Report moveTo(DebugSession& session, Index transition) {
    session.cursor.goTo(whenOf(*session.history(), transition));
    return {session.stateText()};
}

Result<Report> goTo(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    const bool byFrame = !operands.words.empty() && operands.words[0].is("frame");
    if (operands.words.size() != (byFrame ? 2U : 1U))
        return Error{"usage: goto NUMBER, or goto frame NUMBER"};
    if (history->transitions().empty())
        return Error{"there are no transitions yet"};
    const int64_t firstFrame = history->gaps().empty() ? 0 : history->gap(0).at.frame;
    const Result<int64_t> number =
        byFrame ? operands.number(1, "a frame", firstFrame, history->now.frame, 0)
                : operands.number(0, "a transition's number", 1, history->transitions().size(), 0);
    if (!number)
        return Error{number.error()};
    if (!byFrame)
        return moveTo(session, *number - 1);
    session.cursor.goToFrame(*number);
    return Report{session.stateText()};
}

template <bool kBack>
Result<Report> moveBy(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const Result<int64_t> count = operands.number(0, "a number of transitions", 1, INT32_MAX, 1);
    if (!count)
        return Error{count.error()};
    const Cursor& cursor = session.cursor;
    // The earlier transitions begin with the one at the cursor.
    const std::vector<Index> found = kBack ? cursor.earlierTransitions(cursor.selectedScope(), *count + 1)
                                           : cursor.laterTransitions(cursor.selectedScope(), *count);
    if (found.size() > (kBack ? 1 : 0))
        return moveTo(session, found.back());
    return Error{kBack ? "there is no earlier transition"
                       : "there is no later transition; `live` returns to the present"};
}

Result<Report> live(DebugSession& session, const HistoryPtr&, const Operands&) {
    session.cursor.followNewest();
    return Report{session.stateText()};
}

} // namespace

std::vector<Verb> cursorVerbs() {
    return {
        {"goto", "[frame] NUMBER", "Move the cursor to a transition or a frame", 2, goTo},
        {"back", "[COUNT]", "Move the cursor back by transitions", 1, moveBy<true>},
        {"forward", "[COUNT]", "Move it forward", 1, moveBy<false>},
        {"live", "", "Return it to the present", 0, live},
    };
}

} // namespace inspector::cli
