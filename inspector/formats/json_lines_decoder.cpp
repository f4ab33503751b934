#include "formats/json_lines_decoder.h"

#include "format/codec.h"
#include "formats/log_line.h"

#include <charconv>

namespace inspector {
namespace {

using format::NameId;
using format::TransitionEntry;
using Type = JsonLine::Type;

struct Difference {
    TransitionKind kind;
    size_t kept;
    std::vector<TransitionEntry> entries;
};

/// What `statescope_sync` would find, except that a given kind says which visits are new.
Difference differenceOf(const std::vector<NameId>& before, const std::vector<NameId>& after,
                        std::optional<TransitionKind> given) {
    size_t kept =
        std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
    const bool newTop =
        (given == TransitionKind::Replace || given == TransitionKind::Returned) && !after.empty();
    if (given == TransitionKind::SwitchBase)
        kept = 0;
    else if (newTop)
        kept = std::min(kept, after.size() - 1);

    const bool topOnly = before.size() == after.size() && kept + 1 == after.size();
    const bool mayMove = !newTop && given != TransitionKind::SwitchBase;
    std::vector<TransitionEntry> entries;
    std::vector<NameId> loose = before;
    auto firstLoose = loose.begin() + kept;
    bool moved = false;
    for (size_t depth = kept; depth < after.size(); ++depth) {
        TransitionEntry& entry =
            entries.emplace_back(TransitionEntry{after[depth], TransitionEntry::kNewVisit, 0, 0});
        if (const auto old = std::find(firstLoose, loose.end(), entry.state); mayMove && old != loose.end()) {
            entry.from = old - loose.begin();
            *old = format::kNoName;
            firstLoose += old == firstLoose;
            moved = true;
        }
    }
    const TransitionKind found = kept == before.size()  ? TransitionKind::Push
                                 : kept == after.size() ? TransitionKind::Pop
                                 : topOnly              ? TransitionKind::Replace
                                 : kept == 0 && !moved  ? TransitionKind::SwitchBase
                                                        : TransitionKind::Rearrange;
    return {given.value_or(found), kept, std::move(entries)};
}

} // namespace

JsonLinesDecoder::JsonLinesDecoder(const std::string& name, std::string& records) {
    const std::string_view text(name.c_str(), name.size() + 1);
    format::append(records,
                   format::Session{format::kMajorVersion, format::kMinorVersion, format::Session::kFromText,
                                   0, 0, static_cast<uint32_t>(text.size())},
                   {text});
}

void JsonLinesDecoder::feed(std::string_view bytes, std::string& records) {
    split(m_text.decode(bytes, false), records);
}

std::optional<Error> JsonLinesDecoder::finish(std::string& records) {
    split(m_text.decode({}, true), records);
    if (!m_line.empty())
        endLine(true, records);
    return m_filter.finish(records);
}

void JsonLinesDecoder::split(std::string_view text, std::string& records) {
    while (!text.empty()) {
        const size_t end =
            std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
        m_line += text.substr(0, std::min(end, kMaxLineSize + 1 - m_line.size()));
        if (end == text.size())
            return;
        // CR, LF, CRLF and the CR CR LF of a text-mode stream that was given CRLF each end one line.
        if (!m_afterReturn || !m_line.empty())
            endLine(false, records);
        m_afterReturn = text[end] == '\r';
        text.remove_prefix(end + 1);
    }
}

void JsonLinesDecoder::endLine(bool isLast, std::string& records) {
    const LineFilter::Place place{++m_lineNumber, isLast, m_text.sawInvalidBytes()};
    std::vector<JsonLine> lines = readLogLine(m_line);
    if (m_line.size() > kMaxLineSize && lines[0].type != Type::Foreign && lines[0].type != Type::Nothing)
        lines = {{.type = lines[0].type == Type::BrokenText ? Type::BrokenText : Type::Broken,
                  .problem = "it is longer than 4 MiB"}};
    for (JsonLine& line : lines) {
        if (!m_filter.admits(line, place, records))
            continue;
        checkNewNames(line, records);
        if (line.type == Type::Transition && (line.at.timeNs != kUnknown || line.at.frame != kUnknown))
            divideRuns(line, records);
        line.at = m_runs.moved(line.at);
        take(line, records);
        if (line.detail)
            setDetail(line, records);
    }
    m_line.clear();
}

void JsonLinesDecoder::checkNewNames(const JsonLine& line, std::string& records) {
    if (line.type == Type::Input || line.type == Type::Log || line.type == Type::Note ||
        line.type == Type::Gap || line.type == Type::Progress)
        return;
    const auto check = [&](const std::string& name, const auto& machine) {
        if (!name.empty() && !m_names.contains(name))
            m_lookAlikes.add(name, machine, m_lineNumber, records);
    };
    check(line.machine, std::nullopt);
    check(line.state, line.machine);
    for (const std::string& state : line.stack)
        check(state, line.machine);
    if (line.parent) {
        check(line.parent->machine, std::nullopt);
        check(line.parent->state, line.parent->machine);
    }
}

void JsonLinesDecoder::divideRuns(const JsonLine& line, std::string& records) {
    const InstanceKey key{nameId(line.machine, records), line.instance};
    Past& past = m_pasts[key];
    if (past.firstStack.empty())
        past.firstStack = line.stack;
    if (!m_runs.beginsRun(line.at, past.last, line.stack == past.firstStack, m_lineNumber, records))
        return m_runs.compareInstances(line.at, m_latestNs[key.first], m_lineNumber, records);
    for (const auto& [name, instance] : m_instances) {
        if (instance.open)
            format::append(records, format::Close{{kUnknown, kUnknown}, instance.id, 0});
    }
    m_sinceGap.clear();
    m_instances.clear();
    m_latestNs.clear();
    m_pasts = {{key, {line.at, line.stack}}};
}

void JsonLinesDecoder::take(const JsonLine& line, std::string& records) {
    format::append(records,
                   format::Progress{line.type == Type::Gap ? format::Stamp{kUnknown, kUnknown} : line.at});
    switch (line.type) {
    case Type::Transition:
        change(line, records);
        break;
    case Type::Lifecycle: {
        const uint32_t instance = instanceOf(line, {}, records).id;
        format::append(
            records, format::Callback{line.at, instance, nameId(line.state, records), 0, line.callback, {}});
        break;
    }
    case Type::Declare:
        format::append(records, format::Declare{nameId(line.machine, records), nameId(line.state, records),
                                                line.id.value_or(0), line.id ? format::Declare::kHasId : 0});
        break;
    case Type::Machine:
        describeMachine(line, records);
        break;
    case Type::Input:
    case Type::Log:
    case Type::Note:
    case Type::Failed:
        addText(line, records);
        break;
    case Type::Open:
        instanceOf(line, line.stack, records);
        break;
    case Type::Close: {
        Tracked& instance = instanceOf(line, {}, records);
        format::append(records, format::Close{line.at, instance.id, 0});
        instance = {};
        m_latestNs.erase(nameId(line.machine, records));
        break;
    }
    case Type::Gap:
        m_transitions += line.lost;
        format::append(records, format::Gap{line.at, m_transitions});
        for (Tracked* instance : m_sinceGap)
            instance->open = false;
        m_sinceGap.clear();
        break;
    default:
        break;
    }
}

void JsonLinesDecoder::addText(const JsonLine& line, std::string& records) {
    const auto size = static_cast<uint32_t>(line.text.size());
    if (line.type == Type::Input)
        format::append(records, format::Input{0, line.at, size, 0}, {line.text});
    if (line.type == Type::Log) {
        const uint64_t number = m_logNumbers[static_cast<size_t>(line.stream)] += line.lost + 1;
        format::append(records, format::Log{0, line.at, number, line.stream, size}, {line.text});
    }
    // Only the builder knows where the line's time lies on the history's axis.
    if (line.type == Type::Note && size > 0)
        format::append(records, format::Remark{{kUnknown, line.at.frame}, m_transitions, size, 0},
                       {line.text});
    if (line.hasMessage)
        format::append(records, format::Failure{line.at, 0, 0, size, 0}, {line.text});
    if (line.signal)
        format::append(records, format::End{format::EndKind::Crashed, *line.signal, -1, 0});
}

void JsonLinesDecoder::setDetail(const JsonLine& line, std::string& records) {
    const auto found = m_instances.find({nameId(line.machine, records), line.instance});
    if (!line.detail || found == m_instances.end() || !found->second.open || found->second.stack.empty())
        return;
    const auto layer = static_cast<uint16_t>(line.layer.value_or(std::ssize(found->second.stack) - 1));
    format::append(
        records,
        format::Detail{0, line.at, found->second.id, layer, static_cast<uint16_t>(line.detail->size())},
        {*line.detail});
}

void JsonLinesDecoder::describeMachine(const JsonLine& line, std::string& records) {
    const NameId machine = nameId(line.machine, records);
    if (line.shape)
        format::append(records, format::MachineShape{machine, *line.shape, {}});
    Tracked* instance = line.namesInstance ? &instanceOf(line, {}, records) : nullptr;
    if (!line.parent)
        return;
    const NameId parent = nameId(line.parent->machine, records);
    const NameId state = nameId(line.parent->state, records);
    if (!instance)
        return format::append(records, format::MachineParent{machine, parent, state, 0});
    const auto outer =
        line.parent->instance ? m_instances.find({parent, *line.parent->instance}) : m_instances.end();
    instance->identity = {instance->id,
                          parent,
                          state,
                          outer == m_instances.end() ? 0 : outer->second.id,
                          static_cast<uint32_t>(instance->label.size()),
                          0};
    format::append(records, instance->identity, {instance->label});
}

void JsonLinesDecoder::change(const JsonLine& line, std::string& records) {
    Tracked& instance = instanceOf(line, {}, records);
    std::vector<NameId> stack;
    stack.reserve(line.stack.size());
    for (const std::string& name : line.stack)
        stack.push_back(nameId(name, records));
    const auto appendOrigin = [&] {
        if (line.file.empty() && line.reason.empty())
            return;
        const NameId file = line.file.empty() ? format::kNoName : nameId(line.file, records);
        format::append(records, format::Origin{file, line.line, 0, static_cast<uint32_t>(line.reason.size())},
                       {line.reason});
    };

    const bool renews = line.kind == TransitionKind::Replace || line.kind == TransitionKind::SwitchBase ||
                        line.kind == TransitionKind::Rearrange;
    if (stack == instance.stack && (!renews || stack.empty())) {
        if (line.id) {
            format::append(records, format::Returned{0, line.at, instance.id, *line.id});
        } else if (line.kind == TransitionKind::Pop && stack.empty()) {
            appendOrigin();
            format::append(records, format::Misuse{line.at, instance.id, format::MisuseKind::PopEmpty, 0, 0});
        }
        return;
    }
    const Difference difference = differenceOf(instance.stack, stack, line.kind);
    const auto flags = static_cast<uint8_t>((line.forced ? format::Transition::kForced : 0) |
                                            (line.id ? 0 : format::Transition::kNoId));
    appendOrigin();
    format::append(records,
                   format::Transition{line.at, instance.id, line.id.value_or(0), difference.kind, flags,
                                      static_cast<uint16_t>(difference.kept),
                                      static_cast<uint16_t>(difference.entries.size()), 0},
                   {format::bytesOf(difference.entries.data(), difference.entries.size())});
    instance.stack = std::move(stack);
    ++m_transitions;
}

JsonLinesDecoder::Tracked& JsonLinesDecoder::instanceOf(const JsonLine& line,
                                                        const std::vector<std::string>& stack,
                                                        std::string& records) {
    Tracked& instance = m_instances[{nameId(line.machine, records), line.instance}];
    if (!instance.open)
        open(instance, line, stack, records);
    // An instance's text stands in for a label, but does not replace one.
    if (!line.label.empty() && line.label != instance.label &&
        (instance.label.empty() || line.label != line.instance)) {
        instance.label = line.label;
        instance.identity.instance = instance.id;
        instance.identity.labelSize = instance.label.size();
        format::append(records, instance.identity, {instance.label});
    }
    return instance;
}

void JsonLinesDecoder::open(Tracked& instance, const JsonLine& line, const std::vector<std::string>& stack,
                            std::string& records) {
    const NameId machine = nameId(line.machine, records);
    uint32_t& opened = m_opened[machine];
    if (instance.id == 0) {
        instance.id = ++m_lastInstance;
        ++opened;
        const char* const end = line.instance.data() + line.instance.size();
        if (const auto read = std::from_chars(line.instance.data(), end, instance.ordinal);
            read.ec != std::errc() || read.ptr != end)
            instance.ordinal = opened;
    }
    instance.open = true;
    m_sinceGap.push_back(&instance);
    instance.stack.clear();
    std::vector<format::StackLayer> layers;
    layers.reserve(stack.size());
    for (const std::string& name : stack)
        layers.push_back({instance.stack.emplace_back(nameId(name, records)), 0, 0, INT64_MAX});
    format::append(records,
                   format::Stack{{},
                                 line.at.timeNs,
                                 instance.id,
                                 machine,
                                 instance.ordinal,
                                 opened,
                                 0,
                                 static_cast<uint16_t>(layers.size()),
                                 0},
                   {format::bytesOf(layers.data(), layers.size())});
}

NameId JsonLinesDecoder::nameId(const std::string& name, std::string& records) {
    const auto [found, isNew] = m_names.try_emplace(name, m_names.size() + 1);
    if (isNew)
        format::append(records, format::Name{found->second, static_cast<uint32_t>(name.size())}, {name});
    return found->second;
}

} // namespace inspector
