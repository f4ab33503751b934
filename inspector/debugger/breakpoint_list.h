// A game's breakpoints. The list outlives a run, and each Debugger that uses it keeps its game in step.
#pragma once

#include "sources/game/breakpoint.h"

#include <QObject>

namespace inspector {

struct ListedBreakpoint {
    /// From 1, in the order added.
    uint32_t number = 0;
    Breakpoint breakpoint;
    bool enabled = true;
};

class BreakpointList : public QObject {
    Q_OBJECT
public:
    const std::vector<ListedBreakpoint>& all() const { return m_all; }
    /// Null if there is none. The pointer lasts until the next change.
    const ListedBreakpoint* find(uint32_t number) const;
    const ListedBreakpoint* find(const Breakpoint& breakpoint) const;

    /// Returns its number.
    uint32_t add(const Breakpoint& breakpoint, bool enabled = true);
    /// Undoes the last add(), so that its number is used again.
    void undoAdd() { remove(m_lastNumber--); }
    /// Adds it, unless an equal one is listed: then that one is enabled.
    void enable(const Breakpoint& breakpoint);
    /// Replaces the one of the same number.
    void change(const ListedBreakpoint& replacement);
    void remove(uint32_t number);
    void clear();

signals:
    void changed();

private:
    std::vector<ListedBreakpoint> m_all;
    uint32_t m_lastNumber = 0;
};

} // namespace inspector
