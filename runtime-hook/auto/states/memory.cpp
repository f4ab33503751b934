#include "auto/states/memory.h"

#include <algorithm>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace statescope::preload {
namespace {

/// Not through the C library, whose function a sanitizer in the game would check.
size_t readSpans(const void* spans, size_t count, void* out, size_t size) {
    static const pid_t self = getpid();
    const iovec local{out, size};
    return static_cast<size_t>(
        std::max(syscall(SYS_process_vm_readv, self, &local, 1UL, spans, count, 0UL), 0L));
}

} // namespace

size_t readSafely(uintptr_t address, void* out, size_t size) {
    const uintptr_t span[] = {address, size};
    return readSpans(span, 1, out, size);
}

std::optional<std::string> Memory::text(uintptr_t address, size_t longest) {
    // In pieces that never cross into a page which the text does not reach.
    constexpr size_t kPiece = 64;
    std::string found;
    while (found.size() < longest) {
        char piece[kPiece];
        const size_t size = kPiece - (address + found.size()) % kPiece;
        if (!read(address + found.size(), piece, size))
            break;
        const size_t length = strnlen(piece, size);
        found.append(piece, length);
        if (length < size)
            return found;
    }
    return std::nullopt;
}

bool CachedMemory::read(uintptr_t address, void* out, size_t size) {
    for (size_t done = 0; done < size;) {
        const uintptr_t line = (address + done) / sizeof(Line);
        const size_t slot = line % m_tags.size();
        if (m_tags[slot].line != line) {
            m_tags[slot] = {line,
                            readSafely(line * sizeof(Line), &m_lines[slot], sizeof(Line)) == sizeof(Line)};
            ++m_fetches;
        }
        if (!m_tags[slot].readable)
            return false;
        const size_t offset = (address + done) % sizeof(Line);
        const size_t part = std::min(size - done, sizeof(Line) - offset);
        std::memcpy(static_cast<char*>(out) + done, m_lines[slot].bytes + offset, part);
        done += part;
    }
    return true;
}

void CachedMemory::forget() {
    std::ranges::fill(m_tags, Tag{});
}

bool Trace::read(uintptr_t address, void* out, size_t size) {
    if (readSafely(address, out, size) != size)
        return false;
    m_reads.push_back({{address, address + size}, m_bytes.size()});
    m_bytes.append(static_cast<const char*>(out), size);
    return true;
}

void Trace::clear() {
    m_reads.clear();
    m_bytes.clear();
}

void TraceChecker::watch(const std::vector<const Trace*>& traces) {
    struct Wanted {
        Trace::Read read;
        size_t trace;
    };
    std::vector<Wanted> wanted;
    m_expected.clear();
    for (size_t trace = 0; trace < traces.size(); ++trace) {
        for (Trace::Read read : traces[trace]->reads()) {
            read.offset += m_expected.size();
            wanted.push_back({read, trace});
        }
        m_expected += traces[trace]->bytes();
    }
    std::ranges::sort(wanted, {}, [](const Wanted& one) { return one.read.begin; });

    // The kernel's time goes into finding each span's pages, so those within one page are joined.
    m_spans.clear();
    m_checks.clear();
    size_t before = 0;
    for (const auto& [read, trace] : wanted) {
        if (m_spans.empty() ||
            read.begin / kPageSize > (m_spans.back().address + m_spans.back().size - 1) / kPageSize) {
            before += m_spans.empty() ? 0 : m_spans.back().size;
            m_spans.push_back({read.begin, 0});
        }
        Span& span = m_spans.back();
        span.size = std::max(span.size, read.end - span.address);
        m_checks.push_back({trace, before + (read.begin - span.address), read.size(), read.offset});
    }
    m_found.resize(before + (m_spans.empty() ? 0 : m_spans.back().size));
}

const std::vector<size_t>& TraceChecker::findChanged() {
    constexpr size_t kMostSpans = 1024;
    m_changed.clear();
    if (m_spans.empty())
        return m_changed;
    // It stops at the first span that is gone, so all those from there on count as changed.
    const size_t size =
        readSpans(m_spans.data(), std::min(m_spans.size(), kMostSpans), m_found.data(), m_found.size());
    for (const Check& check : m_checks) {
        if (check.offset + check.size > size ||
            std::memcmp(&m_found[check.offset], &m_expected[check.expected], check.size) != 0)
            m_changed.push_back(check.trace);
    }
    std::ranges::sort(m_changed);
    m_changed.erase(std::unique(m_changed.begin(), m_changed.end()), m_changed.end());
    return m_changed;
}

} // namespace statescope::preload
