// Cuts a range of time out of a stream of records, as a stream that stands on its own.
//
// The part begins as a journal does whose oldest records are gone: with a Gap and each instance's stack. So
// every release reads it, and the rules assume nothing of what came before. Of a game that was
// not rebuilt it has the machines that are shown, and neither the other candidates, the input nor the
// profile.
#pragma once

#include "formats/instance_tracker.h"
#include "history/build/candidate_filter.h"
#include "history/build/history_builder.h"

namespace inspector {

class RecordingPart {
public:
    /// Times on the history's axis, both included.
    RecordingPart(int64_t fromNs, int64_t toNs, const ShapeChoices& shapes)
        : m_fromNs(fromNs), m_toNs(toNs), m_whole(shapes) {}

    /// Takes the whole stream's next records, and appends those of the part.
    void add(std::string_view records, std::string& part);
    /// Fails if the range lies outside the history.
    std::optional<Error> finish(std::string& part);

private:
    enum class Stage : uint8_t { Before, Within, After };

    const History& whole() const { return m_whole.history(); }
    void addShown(std::string_view records, std::string& part);
    void take(const format::Record& record, std::string& part);
    void keepClock(const format::Record& record);
    void skip(const format::Record& record);
    void copy(const format::Record& record, std::string& part);
    void begin(std::string& part);
    /// What the stream would have said for a time that comes after the records taken so far.
    format::Stamp stampOf(int64_t timeNs, bool roundsUp) const;
    void appendLateDetails(std::string& part) const;
    std::string noteText() const;

    int64_t m_fromNs;
    int64_t m_toNs;
    CandidateFilter m_filter;
    /// What it has passed while it may yet turn out to have nothing to do.
    std::string m_undecided;
    HistoryBuilder m_whole;
    Stage m_stage = Stage::Before;
    InstanceTracker m_tracker;

    /// Records that wait: those that the part begins with, the last Origin, and the Failures and Ends.
    std::string m_definitions;
    std::string m_origin;
    std::string m_ending;

    /// As they were before the record that is being taken.
    Clock m_clock = Clock::Order;
    int64_t m_frame = kUnknown;
    /// What a text's times exceed the history's by.
    int64_t m_originNs = 0;
    format::Stamp m_end{kUnknown, kUnknown};

    /// Of what came before the part.
    bool m_skippedAny = false;
    uint64_t m_transitionsBefore = 0;
    int64_t m_lastTransitionFrame = kUnknown;
    std::map<format::LogStream, uint64_t> m_lastLogNumbers;
};

} // namespace inspector
