#include "history/build/candidate_filter.h"

#include "base/strings.h"

#include <algorithm>
#include <utility>

namespace inspector {
namespace {

using format::Fields;
using format::Kind;

/// A game's first candidate comes with its first frame, so a stream that has none by then has none at all.
constexpr size_t kLongestUndecided = size_t{8} << 20;
constexpr size_t kMostCandidates = 1024;
constexpr size_t kMostSeen = 200;

template <class Body>
Body bodyOf(const format::Record& record) {
    return Fields(record).take<Body>();
}

/// Appends the record, with one of its body's members changed.
template <class Body, class Member>
void appendWith(const format::Record& record, Member Body::*member, Member value, std::string& out) {
    auto body = bodyOf<Body>(record);
    body.*member = value;
    const size_t start = out.size();
    out += record.bytes;
    if (record.bytes.size() >= format::recordSize<Body>())
        std::memcpy(&out[start + sizeof(format::Header)], &body, sizeof body);
}

} // namespace

CandidateFilter::Passed CandidateFilter::add(std::string_view records) {
    Passed passed;
    for (format::Record record; !isOff() && format::frontRecord(records, record) == format::Framing::Whole;
         records.remove_prefix(record.bytes.size())) {
        learn(record);
        if (format::isAutoRecord(record.kind)) {
            passed.autoRecords += record.bytes;
        } else {
            keep(record);
            pass(record, passed.others);
        }
    }
    // The decoder has the words for what is broken.
    passed.others += records;
    return passed;
}

std::string CandidateFilter::all() {
    m_isStale = false;
    m_times.clear();
    m_dropped = m_lost = 0;
    std::string out = m_definitions;
    format::Record record;
    for (std::string_view rest = m_rest; format::frontRecord(rest, record) == format::Framing::Whole;
         rest.remove_prefix(record.bytes.size()))
        pass(record, out);
    return out;
}

void CandidateFilter::learn(const format::Record& record) {
    Fields fields(record);
    if (record.kind == Kind::Name) {
        const auto name = fields.take<format::Name>();
        m_names[name.id] = validUtf8(fields.text(name.size));
    } else if (record.kind == format::Candidate::kKind) {
        const auto given = fields.take<format::Candidate>();
        if (m_candidates.size() == kMostCandidates ||
            !m_byName.emplace(given.machine, m_candidates.size()).second)
            return;
        m_stage = Stage::On;
        m_candidates.push_back({.id = given.machine,
                                .name = nameOf(given.machine),
                                .key = validUtf8(fields.text(given.keySize)),
                                .description = validUtf8(fields.text(given.descriptionSize))});
        m_machines.emplace_back();
        ++m_revision;
    } else if (record.kind == format::Showing::kKind || record.kind == format::Choice::kKind) {
        learnJudgement(record);
    } else if (record.kind == Kind::Transition) {
        learnTransition(record);
    } else if (record.kind == Kind::Stack) {
        const auto stack = fields.take<format::Stack>();
        if (const Index candidate = find(m_byName, stack.machine); candidate != kNone)
            m_byInstance[stack.instance] = candidate;
    }
    if (m_stage == Stage::Undecided && (record.kind == Kind::Stack || m_rest.size() > kLongestUndecided))
        m_stage = Stage::Off;
}

void CandidateFilter::learnJudgement(const format::Record& record) {
    // Both kinds begin with the machine.
    const Index index = find(m_byName, bodyOf<format::NameId>(record));
    if (index == kNone)
        return;
    FoundCandidate& candidate = m_candidates[index];
    if (record.kind == format::Choice::kKind) {
        candidate.verdict = std::min(bodyOf<format::Choice>(record).verdict, format::Verdict::Dropped);
        return applyJudgements();
    }
    Fields fields(record);
    const auto showing = fields.take<format::Showing>();
    m_machines[index].shownAs = m_names.contains(showing.name) ? showing.name : format::kNoName;
    candidate.shownByLibrary = m_machines[index].shownAs != format::kNoName;
    candidate.name = nameOf(candidate.shownByLibrary ? showing.name : candidate.id);
    for (std::string_view states = fields.text(showing.statesSize); !states.empty();) {
        const std::string_view state = states.substr(0, states.find('\0'));
        candidate.possible.push_back(validUtf8(state));
        states.remove_prefix(std::min(state.size() + 1, states.size()));
    }
    applyJudgements();
}

void CandidateFilter::applyJudgements() {
    ++m_revision;
    const bool showsAny = std::ranges::any_of(
        m_candidates, [](const FoundCandidate& one) { return one.isShown() && !one.isStandIn(); });
    for (size_t i = 0; i < m_candidates.size(); ++i) {
        const FoundCandidate& candidate = m_candidates[i];
        Machine& machine = m_machines[i];
        const bool passes = candidate.isShown() && !(candidate.isStandIn() && showsAny);
        const format::NameId name = !passes                    ? format::kNoName
                                    : candidate.shownByLibrary ? machine.shownAs
                                                               : candidate.id;
        if (std::exchange(machine.passedAs, name) != name && machine.hasRecords)
            m_isStale = true;
    }
}

void CandidateFilter::learnTransition(const format::Record& record) {
    const Index index = candidateOf(record);
    if (index == kNone)
        return;
    FoundCandidate& candidate = m_candidates[index];
    ++candidate.transitions;
    ++m_revision;
    Fields fields(record);
    for (int left = fields.take<format::Transition>().count; left > 0 && candidate.seen.size() < kMostSeen;
         --left) {
        std::string state = nameOf(fields.take<format::TransitionEntry>().state);
        if (fields.ok() && std::ranges::find(candidate.seen, state) == candidate.seen.end())
            candidate.seen.push_back(std::move(state));
    }
}

void CandidateFilter::keep(const format::Record& record) {
    if (record.kind == Kind::Session || record.kind == Kind::Name) {
        m_definitions += record.bytes;
    } else {
        // A game sends five a second, and of several in a row only the last says anything.
        const bool isProgress =
            record.kind == Kind::Progress && record.bytes.size() == format::recordSize<format::Progress>();
        if (std::exchange(m_endsInProgress, isProgress) && isProgress && m_stage == Stage::On)
            m_rest.resize(m_rest.size() - record.bytes.size());
        m_rest += record.bytes;
    }
}

void CandidateFilter::pass(const format::Record& record, std::string& out) {
    const Index candidate = candidateOf(record);
    const format::NameId name = candidate == kNone ? format::kNoName : m_machines[candidate].passedAs;
    if (candidate != kNone)
        m_machines[candidate].hasRecords = true;
    if (candidate != kNone && name == format::kNoName) {
        m_dropped += record.kind == Kind::Transition;
    } else if (candidate != kNone && record.kind == Kind::Stack) {
        appendWith(record, &format::Stack::machine, name, out);
    } else if (candidate != kNone && record.kind == Kind::Declare) {
        appendWith(record, &format::Declare::machine, name, out);
    } else if (candidate != kNone && record.kind == Kind::Picture) {
        appendWith(record, &format::Picture::machine, name, out);
    } else if (m_stage == Stage::On && record.kind == Kind::Gap) {
        const uint64_t all = bodyOf<format::Gap>(record).transitionsBefore;
        const uint64_t before = all - std::min(all, m_dropped);
        m_lost = before - std::min<uint64_t>(before, m_times.size());
        appendWith(record, &format::Gap::transitionsBefore, before, out);
    } else if (m_stage == Stage::On && record.kind == Kind::Remark) {
        // It was counted among the machines that were shown as it was written.
        const auto later = std::ranges::upper_bound(m_times, bodyOf<format::Remark>(record).at.timeNs);
        appendWith(record, &format::Remark::transitionsBefore,
                   m_lost + static_cast<uint64_t>(later - m_times.begin()), out);
    } else {
        if (m_stage == Stage::On && record.kind == Kind::Transition)
            m_times.push_back(bodyOf<format::Transition>(record).at.timeNs);
        out += record.bytes;
    }
}

Index CandidateFilter::candidateOf(const format::Record& record) const {
    switch (record.kind) {
    case Kind::Stack:
        return find(m_byName, bodyOf<format::Stack>(record).machine);
    case Kind::Declare:
        return find(m_byName, bodyOf<format::Declare>(record).machine);
    case Kind::Picture:
        return find(m_byName, bodyOf<format::Picture>(record).machine);
    case Kind::Transition:
        return find(m_byInstance, bodyOf<format::Transition>(record).instance);
    default:
        return kNone;
    }
}

Index CandidateFilter::find(const std::unordered_map<uint32_t, Index>& map, uint32_t key) {
    const auto found = map.find(key);
    return found == map.end() ? kNone : found->second;
}

std::string CandidateFilter::nameOf(format::NameId id) const {
    const auto found = m_names.find(id);
    return found == m_names.end() ? std::string() : found->second;
}

} // namespace inspector
