// Follows a stream's instances, so that another stream can begin where this one has got to.
#pragma once

#include "format/codec.h"
#include "history/history.h"

#include <map>

namespace inspector {

class InstanceTracker {
public:
    /// Takes a record that `history` has just accepted, and the Origin that belongs to it, if any.
    void add(const format::Record& record, std::string_view origin, const History& history);

    /// Appends what must follow a Gap at `at`: each open instance with its stack, label, details, values,
    /// pictures and last dispatch, and the requests that had not been settled before `timeNs`.
    void appendCheckpoint(format::Stamp at, const History& history, int64_t timeNs, std::string& records);
    /// For a Stack or Transition after the checkpoint: appends the values and pictures that its states had
    /// before. A state that never comes again so stays out of the new stream.
    void appendReturning(const format::Record& record, std::string& records);
    /// For a Watch or Picture after the checkpoint, which outdates what is held.
    void forget(const format::Record& record);

private:
    struct TrackedLayer {
        format::StackLayer layer{};
        std::string detail;
    };
    struct Tracked {
        format::Stack stack{};
        bool open = false;
        std::vector<TrackedLayer> layers;
        /// Whole records, or empty.
        std::string identity;
        std::string dispatch;
        /// By state, in the order that they first came: each value's name and last Watch.
        std::map<format::NameId, std::vector<std::pair<format::NameId, std::string>>> watches;
        /// By index in the history: the Request with its Origin.
        std::map<Index, std::string> requests;
    };

    /// Null unless it is open.
    Tracked* find(uint32_t instance);
    void open(format::Fields fields, int64_t nowNs);
    void change(format::Fields fields, int64_t timeNs);
    void watch(const format::Record& record);
    void request(const format::Record& record, std::string_view origin, const History& history);
    void appendHeld(Tracked& instance, format::NameId state, format::Stamp at, std::string& records);

    std::map<uint32_t, Tracked> m_instances;
    /// Those opened since the last Gap.
    std::vector<uint32_t> m_opened;
    /// By machine.
    std::map<format::NameId, uint32_t> m_openedCounts;
    /// By machine and state.
    std::map<std::pair<format::NameId, format::NameId>, std::string> m_pictures;
};

} // namespace inspector
