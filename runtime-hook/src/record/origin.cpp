// Writing Origin records.
#include "src/record/origin.h"

#include "platform/files.h"

namespace statescope::hook {
namespace {

/// If the table of names is full, the path is left out rather than shown as "(too many names)".
format::NameId internPath(Recorder& recorder, const char* path) {
    const format::NameId id = path && *path ? recorder.intern(path) : format::kNoName;
    return id == Names::kOverflow ? format::kNoName : id;
}

format::NameId internModule(Recorder& recorder, const char* module) {
    if (!module || platform::isAbsolute(module))
        return internPath(recorder, module);
    if (!*module)
        return internPath(recorder, recorder.paths.program.c_str());
    return internPath(recorder, base::Path(recorder.paths.startFolder.view()).add("/").add(module).c_str());
}

} // namespace

std::string_view internCalls(Recorder& recorder, const platform::Call* calls, size_t count,
                             format::CallFrame (&frames)[platform::kMaxCalls]) {
    for (size_t i = 0; i < count; ++i)
        frames[i] = {internModule(recorder, calls[i].module), 0, calls[i].address};
    return format::bytesOf(frames, count);
}

void Origin::put(Recorder& recorder, Machine& machine, size_t size) const {
    const statescope_origin given = m_given ? *m_given : statescope_origin{};
    const std::string_view reason = base::clipped(given.reason, kMaxReasonSize);
    const format::Origin origin{internPath(recorder, given.file),
                                static_cast<uint32_t>(given.line > 0 ? given.line : 0),
                                static_cast<uint32_t>(m_callCount), static_cast<uint32_t>(reason.size())};
    if (origin.file == format::kNoName && m_callCount == 0 && reason.empty())
        return recorder.prepare(machine, size);

    format::CallFrame frames[platform::kMaxCalls];
    const std::string_view calls = internCalls(recorder, m_calls, m_callCount, frames);
    recorder.prepare(machine, format::recordSize<format::Origin>(calls.size() + reason.size()) + size);
    recorder.mainRing().put(origin, {calls, reason});
}

} // namespace statescope::hook
