#include "formats/instance_tracker.h"

#include "format/requests.h"

#include <iterator>
#include <utility>

namespace inspector {

using format::Fields;
using format::Kind;

InstanceTracker::Tracked* InstanceTracker::find(uint32_t instance) {
    const auto found = m_instances.find(instance);
    return found != m_instances.end() && found->second.open ? &found->second : nullptr;
}

void InstanceTracker::add(const format::Record& record, std::string_view origin, const History& history) {
    Fields fields(record);
    switch (record.kind) {
    case Kind::Stack:
        return open(fields, history.now.timeNs);
    case Kind::Transition:
        return change(fields, history.now.timeNs);
    case Kind::Watch:
        return watch(record);
    case Kind::Request:
        return request(record, origin, history);
    case Kind::Close:
        m_instances.erase(fields.take<format::Close>().instance);
        break;
    case Kind::Gap:
        for (const uint32_t id : std::exchange(m_opened, {})) {
            if (Tracked* instance = find(id))
                instance->open = false;
        }
        break;
    case Kind::Identity:
        if (Tracked* instance = find(fields.take<format::Identity>().instance))
            instance->identity = record.bytes;
        break;
    case Kind::Dispatch:
        if (Tracked* instance = find(fields.take<format::Dispatch>().instance))
            instance->dispatch = record.bytes;
        break;
    case Kind::Returned: {
        const auto returned = fields.take<format::Returned>();
        if (Tracked* instance = find(returned.instance)) {
            instance->stack.flags |= format::Stack::kHasReturned;
            instance->stack.returnedId = returned.id;
        }
        break;
    }
    case Kind::Detail: {
        const auto detail = fields.take<format::Detail>();
        if (Tracked* instance = find(detail.instance); instance && detail.layer < instance->layers.size())
            instance->layers[detail.layer].detail = fields.text(detail.size);
        break;
    }
    case Kind::Picture: {
        const auto picture = fields.take<format::Picture>();
        m_pictures[{picture.machine, picture.state}] = record.bytes;
        break;
    }
    default:
        break;
    }
}

void InstanceTracker::open(Fields fields, int64_t nowNs) {
    const auto stack = fields.take<format::Stack>();
    m_openedCounts[stack.machine] = std::max(m_openedCounts[stack.machine], stack.opened);
    if (find(stack.instance) || stack.flags & format::Stack::kClosed)
        return;
    Tracked& instance = m_instances[stack.instance];
    instance.stack = stack;
    instance.open = true;
    instance.dispatch.clear();
    instance.layers.assign(std::min<size_t>(stack.depth, format::kMaxDepth), {});
    for (TrackedLayer& tracked : instance.layers) {
        tracked.layer = fields.take<format::StackLayer>();
        tracked.layer.enteredNs = std::min(tracked.layer.enteredNs, nowNs);
    }
    m_opened.push_back(stack.instance);
}

void InstanceTracker::change(Fields fields, int64_t timeNs) {
    const auto change = fields.take<format::Transition>();
    Tracked* instance = find(change.instance);
    if (!instance || change.kept > instance->layers.size())
        return;
    std::vector<TrackedLayer>& layers = instance->layers;
    std::vector<TrackedLayer> upper;
    for (int i = 0; i < change.count; ++i) {
        const auto entry = fields.take<format::TransitionEntry>();
        upper.push_back(entry.from < layers.size() ? layers[entry.from]
                                                   : TrackedLayer{{entry.state, 0, entry.token, timeNs}, {}});
        upper.back().layer.state = entry.state;
    }
    layers.resize(change.kept);
    std::ranges::move(upper, std::back_inserter(layers));
    instance->dispatch.clear();
    if (change.kind == TransitionKind::Returned && (change.flags & format::Transition::kNoId) == 0) {
        instance->stack.flags |= format::Stack::kHasReturned;
        instance->stack.returnedId = change.returnedId;
    }
}

void InstanceTracker::watch(const format::Record& record) {
    const auto watch = Fields(record).take<format::Watch>();
    Tracked* instance = find(watch.instance);
    if (!instance)
        return;
    auto& values = instance->watches[watch.state];
    const auto found =
        std::ranges::find_if(values, [&](const auto& held) { return held.first == watch.name; });
    if (found == values.end())
        values.emplace_back(watch.name, record.bytes);
    else
        found->second = record.bytes;
}

void InstanceTracker::request(const format::Record& record, std::string_view origin, const History& history) {
    const auto asked = Fields(record).take<format::Request>();
    Tracked* instance = find(asked.instance);
    if (!instance || history.requests().empty() || asked.op > Op::Clear)
        return;
    std::erase_if(instance->requests, [&](const auto& held) {
        return history.request(held.first).outcome != Request::Outcome::Pending;
    });
    if (instance->requests.size() == format::kMaxWaitingRequests)
        instance->requests.erase(instance->requests.begin());
    instance->requests[history.requests().size() - 1] = std::string(origin).append(record.bytes);
}

void InstanceTracker::appendCheckpoint(format::Stamp at, const History& history, int64_t timeNs,
                                       std::string& records) {
    std::map<Index, std::string_view> waiting;
    for (auto& [id, instance] : m_instances) {
        if (!instance.open)
            continue;
        format::Stack stack = instance.stack;
        // A text's own time may be later than any on the history's axis.
        stack.openedNs = stack.openedNs < timeNs ? stack.openedNs : kUnknown;
        stack.opened = m_openedCounts[stack.machine];
        stack.depth = instance.layers.size();
        std::vector<format::StackLayer> layers;
        layers.reserve(instance.layers.size());
        for (const TrackedLayer& tracked : instance.layers)
            layers.push_back(tracked.layer);
        format::append(records, stack, {format::bytesOf(layers.data(), layers.size())});
        records += instance.identity;
        appendHeld(instance, format::kNoName, at, records);
        for (uint16_t depth = 0; depth < stack.depth; ++depth) {
            if (const std::string& detail = instance.layers[depth].detail; !detail.empty())
                format::append(records,
                               format::Detail{0, at, id, depth, static_cast<uint16_t>(detail.size())},
                               {detail});
            appendHeld(instance, layers[depth].state, at, records);
        }
        records += instance.dispatch;
        for (const auto& [index, bytes] : instance.requests) {
            const Request& request = history.request(index);
            if (request.outcome == Request::Outcome::Pending || request.settled.timeNs >= timeNs)
                waiting[index] = bytes;
        }
    }
    for (const auto& [index, bytes] : waiting)
        records += bytes;
}

void InstanceTracker::appendReturning(const format::Record& record, std::string& records) {
    Fields fields(record);
    if (record.kind == Kind::Stack) {
        const auto stack = fields.take<format::Stack>();
        Tracked& instance = m_instances[stack.instance];
        instance.stack = stack;
        for (int depth = 0; depth < stack.depth; ++depth)
            appendHeld(instance, fields.take<format::StackLayer>().state, {kUnknown, kUnknown}, records);
        return;
    }
    const auto change = fields.take<format::Transition>();
    for (int i = 0; i < change.count; ++i)
        appendHeld(m_instances[change.instance], fields.take<format::TransitionEntry>().state, change.at,
                   records);
}

void InstanceTracker::forget(const format::Record& record) {
    if (record.kind == Kind::Picture) {
        const auto picture = Fields(record).take<format::Picture>();
        m_pictures.erase({picture.machine, picture.state});
        return;
    }
    const auto watch = Fields(record).take<format::Watch>();
    auto& watches = m_instances[watch.instance].watches;
    if (const auto held = watches.find(watch.state); held != watches.end())
        std::erase_if(held->second, [&](const auto& value) { return value.first == watch.name; });
}

void InstanceTracker::appendHeld(Tracked& instance, format::NameId state, format::Stamp at,
                                 std::string& records) {
    if (const auto picture = m_pictures.extract({instance.stack.machine, state}))
        records += picture.mapped();
    const auto held = instance.watches.extract(state);
    if (!held)
        return;
    for (const auto& [name, bytes] : held.mapped()) {
        Fields fields({Kind::Watch, bytes});
        auto watch = fields.take<format::Watch>();
        watch.at = at;
        format::append(records, watch, {fields.text(fields.remaining())});
    }
}

} // namespace inspector
