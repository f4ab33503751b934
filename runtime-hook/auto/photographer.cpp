#include "auto/photographer.h"

namespace statescope::preload {
namespace {

constexpr size_t kMostMachines = 16;
/// Changes this close belong together, as a title screen and its menu do.
constexpr int64_t kTogetherFrames = 8;

} // namespace

void Photographer::look(const hook::Host& host, bool renews) {
    std::vector<hook::MachineView> machines(kMostMachines);
    machines.resize(host.viewMachines(machines.data(), machines.size()));
    const std::lock_guard lock(m_mutex);
    const bool areFirst = m_isOverlay.empty();
    for (const hook::MachineView& machine : machines)
        m_isOverlay.try_emplace(machine.instance, !areFirst).first->second |= machine.top == format::kNoName;
    m_due.clear();
    for (const hook::MachineView& machine : machines) {
        if (machine.top == format::kNoName || !machine.settled)
            continue;
        const Sight sight = sightOf(machine, machines);
        if (sight >
            (machine.hasPicture && !renews ? m_taken[{machine.instance, machine.top}] : Sight::Covered))
            m_due.emplace_back(machine, sight);
    }
}

Photographer::Sight Photographer::sightOf(const hook::MachineView& machine,
                                          const std::vector<hook::MachineView>& all) const {
    Sight sight = Sight::Alone;
    for (const hook::MachineView& other : all) {
        if (other.instance == machine.instance || (other.top == format::kNoName && other.settled))
            continue;
        if (m_isOverlay.at(other.instance) && other.changedFrame > machine.changedFrame + kTogetherFrames)
            return Sight::Covered;
        sight = Sight::Shared;
    }
    return sight;
}

void Photographer::lookAway() {
    const std::lock_guard lock(m_mutex);
    m_due.clear();
}

bool Photographer::isDue() const {
    const std::lock_guard lock(m_mutex);
    return !m_due.empty();
}

void Photographer::take(const hook::Host& host, const Camera& camera) {
    const std::lock_guard lock(m_mutex);
    if (m_due.empty())
        return;
    host.holdClock(true);
    if (const Screenshot shot = camera(); !shot.pixels.empty()) {
        for (const auto& [machine, sight] : m_due) {
            host.picture(machine, shot.pixels.data(), shot.width, shot.height, shot.layout);
            m_taken[{machine.instance, machine.top}] = sight;
        }
        m_due.clear();
    }
    host.holdClock(false);
}

} // namespace statescope::preload
