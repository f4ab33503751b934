// Tells the hook of the candidates: each is a machine from its first state on, so that one which is shown
// later has its whole history.
#pragma once

#include "auto/states/ranking.h"
#include "src/guest/link.h"

namespace statescope::preload {

class MachineReporter {
public:
    MachineReporter(const hook::Host& host, const Orders& orders, const StateReader& reader)
        : m_host(host), m_orders(orders), m_reader(reader) {}

    /// Shows and hides as the ranking says. While nothing is shown, a stand-in is, to carry the pictures.
    void show(const Ranking& ranking, bool needsStandIn);
    /// Reports its states, if they have changed.
    void send(Candidate& candidate);
    /// Takes in what the user has said of it. Returns whether that is new.
    bool fetchVerdict(Candidate& candidate) const;

private:
    bool open(Candidate& candidate);
    std::string freeName(const std::string& wanted) const;
    std::string describe(const Candidate& candidate) const;
    std::string statesOf(const Candidate& candidate) const;
    void showStandIn(bool shown);

    const hook::Host& m_host;
    const Orders& m_orders;
    const StateReader& m_reader;
    int m_opened = 0;
    std::set<std::string> m_shownNames;
    std::set<const statescope_machine*> m_everShown;
    statescope_machine* m_standIn = nullptr;
    bool m_showsStandIn = false;
};

} // namespace statescope::preload
