// Takes the hidden candidates out of a stream of records, and gives those that are shown their names.
//
// Which are shown is judged as the game plays, and holds for the whole history. So the filter keeps a stream
// that has candidates, to give it again.
#pragma once

#include "format/codec.h"
#include "history/auto_run.h"

#include <unordered_map>

namespace inspector {

class CandidateFilter {
public:
    CandidateFilter() = default;

    /// The stream has turned out to have no candidates, so add() need no longer be called.
    bool isOff() const { return m_stage == Stage::Off; }
    struct Passed {
        /// Those of auto_records.h, which all() does not give again.
        std::string autoRecords;
        std::string others;
    };
    /// Takes whole records. From the one that turns the filter off, all are among the others.
    Passed add(std::string_view records);
    /// Whether the others that add() has given no longer hold, so that all() must be decoded in its place.
    bool isStale() const { return m_isStale; }
    /// The others of the whole stream so far.
    std::string all();
    /// Frees what a filter that is off has kept.
    void forget() { *this = CandidateFilter(Stage::Off); }

    const std::vector<FoundCandidate>& candidates() const { return m_candidates; }
    /// Counts the changes to them.
    uint64_t revision() const { return m_revision; }

private:
    enum class Stage : uint8_t { Undecided, On, Off };
    /// By candidate.
    struct Machine {
        format::NameId shownAs = format::kNoName;
        /// The name that its records get, or kNoName if they are dropped.
        format::NameId passedAs = format::kNoName;
        bool hasRecords = false;
    };

    explicit CandidateFilter(Stage stage) : m_stage(stage) {}

    void learn(const format::Record& record);
    void learnJudgement(const format::Record& record);
    void learnTransition(const format::Record& record);
    void applyJudgements();
    void keep(const format::Record& record);
    void pass(const format::Record& record, std::string& out);
    /// kNone if the record is about no candidate.
    Index candidateOf(const format::Record& record) const;
    static Index find(const std::unordered_map<uint32_t, Index>& map, uint32_t key);
    std::string nameOf(format::NameId id) const;

    Stage m_stage = Stage::Undecided;
    bool m_isStale = false;
    uint64_t m_revision = 0;
    std::vector<FoundCandidate> m_candidates;
    std::vector<Machine> m_machines;
    std::unordered_map<uint32_t, Index> m_byName;
    std::unordered_map<uint32_t, Index> m_byInstance;
    std::unordered_map<format::NameId, std::string> m_names;

    /// The stream: its Session and Names, which a machine may need before they came; and the rest.
    std::string m_definitions;
    std::string m_rest;
    bool m_endsInProgress = false;

    /// Of the transitions passed on: their times. And how many were dropped, and lost.
    std::vector<int64_t> m_times;
    uint64_t m_dropped = 0;
    uint64_t m_lost = 0;
};

} // namespace inspector
