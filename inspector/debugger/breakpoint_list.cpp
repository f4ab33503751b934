#include "debugger/breakpoint_list.h"

#include <algorithm>

namespace inspector {

const ListedBreakpoint* BreakpointList::find(uint32_t number) const {
    const auto found = std::ranges::find(m_all, number, &ListedBreakpoint::number);
    return found == m_all.end() ? nullptr : &*found;
}

const ListedBreakpoint* BreakpointList::find(const Breakpoint& breakpoint) const {
    const auto found = std::ranges::find(m_all, breakpoint, &ListedBreakpoint::breakpoint);
    return found == m_all.end() ? nullptr : &*found;
}

uint32_t BreakpointList::add(const Breakpoint& breakpoint, bool enabled) {
    m_all.push_back({.number = ++m_lastNumber, .breakpoint = breakpoint, .enabled = enabled});
    emit changed();
    return m_lastNumber;
}

void BreakpointList::enable(const Breakpoint& breakpoint) {
    if (const ListedBreakpoint* listed = find(breakpoint))
        change({.number = listed->number, .breakpoint = breakpoint});
    else
        add(breakpoint);
}

void BreakpointList::change(const ListedBreakpoint& replacement) {
    std::ranges::replace_if(
        m_all, [&](const ListedBreakpoint& listed) { return listed.number == replacement.number; },
        replacement);
    emit changed();
}

void BreakpointList::remove(uint32_t number) {
    std::erase_if(m_all, [=](const ListedBreakpoint& listed) { return listed.number == number; });
    emit changed();
}

void BreakpointList::clear() {
    m_all.clear();
    emit changed();
}

} // namespace inspector
