#include "history/build/catalogue.h"

#include "base/strings.h"
#include "format/codec.h"

namespace inspector {

void Catalogue::define(format::NameId id, std::string_view bytes) {
    if (id != format::kNoName)
        m_names.try_emplace(id, validUtf8(bytes));
}

const std::string& Catalogue::text(format::NameId id) const {
    static const std::string none;
    const auto found = m_names.find(id);
    return found == m_names.end() ? none : found->second;
}

Index Catalogue::machine(format::NameId name) {
    const auto [found, isNew] = m_machines.try_emplace(text(name), m_history.machines().size());
    if (isNew)
        m_history.tables().machines.append({text(name)});
    return found->second;
}

Index Catalogue::state(Index machine, format::NameId name) {
    if (const Index found = m_statesById.find(keyOf(machine, name)); found != kNone)
        return found;
    const auto [byText, isNew] =
        m_statesByText.try_emplace(std::to_string(machine) + ' ' + text(name), m_history.states().size());
    if (isNew)
        m_history.tables().states.append(
            {text(name), machine, m_history.tables().machines.edit(machine).states.append(byText->second)});
    if (knows(name))
        m_statesById.add(keyOf(machine, name), byText->second);
    return byText->second;
}

Index Catalogue::context(Context context) {
    std::string key;
    const auto add = [&](const std::string& text, uint64_t number) {
        const uint64_t numbers[] = {text.size(), number};
        key.append(format::bytesOf(numbers, 2)).append(text);
    };
    add(context.file, context.line);
    add(context.reason,
        context.hasReturnedId ? uint64_t{1} << 32 | static_cast<uint32_t>(context.returnedId) : 0);
    for (const CallFrame& call : context.calls)
        add(call.module, call.address);
    const auto [found, isNew] = m_contexts.try_emplace(std::move(key), m_history.contexts().size());
    if (isNew)
        m_history.tables().contexts.append(std::move(context));
    return found->second;
}

} // namespace inspector
