// Decides when a picture is taken, and which states get it.
#pragma once

#include "auto/windows/screenshot.h"
#include "src/guest/link.h"

#include <map>
#include <mutex>

namespace statescope::preload {

/// Its functions may be called from different threads.
class Photographer {
public:
    /// After a frame's changes. With `renews`, pictures that are there are taken again.
    void look(const hook::Host& host, bool renews);
    /// In place of look(): none is due.
    void lookAway();
    bool isDue() const;
    void take(const hook::Host& host, const Camera& camera);

private:
    /// How sure it is that a picture shows a machine's top state.
    enum class Sight { Covered, Shared, Alone };

    Sight sightOf(const hook::MachineView& machine, const std::vector<hook::MachineView>& all) const;

    mutable std::mutex m_mutex;
    /// By instance: whether it comes and goes, as menus over a screen do.
    std::map<uint32_t, bool> m_isOverlay;
    /// By instance and state.
    std::map<std::pair<uint32_t, format::NameId>, Sight> m_taken;
    std::vector<std::pair<hook::MachineView, Sight>> m_due;
};

} // namespace statescope::preload
