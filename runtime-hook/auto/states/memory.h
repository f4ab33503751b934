// Reads the game's memory through the kernel, which answers a bad pointer with an error and not with a
// signal.
#pragma once

#include "auto/system/modules.h"

#include <cstring>
#include <memory>
#include <optional>

namespace statescope::preload {

using Word = uintptr_t;
constexpr size_t kWordSize = sizeof(Word);
constexpr size_t kPageSize = 4096;

/// Returns how many bytes could be read, from the first on.
size_t readSafely(uintptr_t address, void* out, size_t size);

class Memory {
public:
    virtual bool read(uintptr_t address, void* out, size_t size) = 0;

    template <class T = Word>
    std::optional<T> get(uintptr_t address) {
        T value{};
        return read(address, &value, sizeof value) ? std::optional(value) : std::nullopt;
    }
    /// Up to its NUL; nothing if there is none within `longest` bytes.
    std::optional<std::string> text(uintptr_t address, size_t longest);

protected:
    ~Memory() = default;
};

/// Keeps the lines that it has read, for a search that reads much.
class CachedMemory final : public Memory {
public:
    explicit CachedMemory(size_t lines) : m_tags(lines), m_lines(new Line[lines]) {}

    bool read(uintptr_t address, void* out, size_t size) override;
    void forget();
    /// How many lines it has asked for. Each takes about a microsecond.
    int64_t fetches() const { return m_fetches; }

private:
    struct Tag {
        uintptr_t line = 0;
        bool readable = false;
    };
    struct Line {
        char bytes[1024];
    };

    std::vector<Tag> m_tags;
    std::unique_ptr<Line[]> m_lines;
    int64_t m_fetches = 0;
};

/// Remembers what it has read. While those bytes stay as they were, so does whatever was made of them.
class Trace final : public Memory {
public:
    struct Read : Range {
        /// Into bytes().
        size_t offset = 0;
    };

    bool read(uintptr_t address, void* out, size_t size) override;
    void clear();
    const std::vector<Read>& reads() const { return m_reads; }
    const std::string& bytes() const { return m_bytes; }

private:
    std::vector<Read> m_reads;
    std::string m_bytes;
};

/// Checks many traces with one system call.
class TraceChecker {
public:
    /// Again whenever one of them has been made anew.
    void watch(const std::vector<const Trace*>& traces);
    /// The places in that list of those whose bytes have changed.
    const std::vector<size_t>& findChanged();

private:
    /// Has the layout of an iovec.
    struct Span {
        uintptr_t address;
        size_t size;
    };
    struct Check {
        size_t trace;
        size_t offset;
        size_t size;
        size_t expected;
    };

    std::vector<Span> m_spans;
    std::vector<Check> m_checks;
    std::string m_expected;
    std::string m_found;
    std::vector<size_t> m_changed;
};

} // namespace statescope::preload
