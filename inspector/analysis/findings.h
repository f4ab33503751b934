// Runs the rules over a history.
#pragma once

#include "history/graph.h"

namespace inspector {

struct Flow;

struct Occurrence : When {
    /// May be kNone.
    Index instance = kNone;
    /// Into Finding::accounts, or kNone if the finding's own words hold for this time too.
    Index account = kNone;
};

/// One mistake, with its repeats.
struct Finding {
    std::string rule;
    Severity severity = Severity::Warning;
    std::string machine;
    /// In plain words, of the first time, or for `hitch` of the worst. It does not repeat the frame or the
    /// source line.
    std::string message;
    /// That time: where the cursor should go. `instance`, `transition` and `context` may be kNone.
    When at;
    Index instance = kNone;
    Index transition = kNone;
    Index context = kNone;
    /// The states to mark on the graph, and the edge if the finding is about one.
    std::vector<Index> states;
    std::optional<EdgeKey> edge;
    /// Every time, the first included.
    SharedVector<Occurrence> occurrences;
    /// What is to be said of one time alone.
    struct Account {
        std::string message;
        Index transition = kNone;
        Index context = kNone;
    };
    SharedVector<Account> accounts;
    /// Whether diagrams and exported timelines mark it.
    bool marked = true;

    /// The same finding, as of another of its times.
    Finding asOf(const Occurrence& occurrence) const {
        Finding moved = *this;
        moved.at = occurrence;
        moved.instance = occurrence.instance;
        if (occurrence.account != kNone) {
            const Account& account = accounts[occurrence.account];
            moved.message = account.message;
            moved.transition = account.transition;
            moved.context = account.context;
        }
        return moved;
    }
};

/// Follows one history as it grows. The work is linear in what was added, and the findings do not depend on
/// how the history was cut into updates. One thread at a time may use it.
class Checker {
public:
    /// With null, each rule has its defaults.
    explicit Checker(std::shared_ptr<const Flow> flow = nullptr);
    ~Checker();

    /// Takes the same history as last time, or a later snapshot of it.
    void update(const History& history);
    /// In the order found. An update only appends, but may reword a finding, and revise those made at the
    /// history's end.
    const std::vector<Finding>& findings() const;

private:
    class Replay;
    std::unique_ptr<Replay> m_replay;
};

std::vector<Finding> findingsOf(const History& history, std::shared_ptr<const Flow> flow = nullptr);
/// Sets `finding` on the nodes and edges that the history's findings name.
void markFindings(Graph& graph, const History& history, const std::vector<Finding>& findings);

} // namespace inspector
