// The one encoder and decoder of records. It allocates nothing and trusts no length.
#pragma once

#include "records.h"

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <string_view>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "StateScope's records are little-endian, and big-endian hosts are not supported"
#endif

namespace statescope::format {

struct Header {
    /// The low byte is the Kind; the rest is the record's size, a multiple of 8 that includes this header.
    uint32_t kindAndSize;
    /// A checksum in recordings; unused elsewhere.
    uint32_t check;
};

constexpr size_t kMaxRecordSize = size_t{1} << 20;

constexpr Header makeHeader(Kind kind, size_t size) {
    return {static_cast<uint32_t>(kind) | static_cast<uint32_t>(size << 8), 0};
}

constexpr Kind kindOf(Header header) {
    return static_cast<Kind>(header.kindAndSize & 0xFF);
}

constexpr size_t sizeOf(Header header) {
    return header.kindAndSize >> 8;
}

constexpr bool isValid(Header header) {
    return sizeOf(header) >= sizeof header && sizeOf(header) % 8 == 0 && sizeOf(header) <= kMaxRecordSize;
}

template <class Body>
constexpr size_t recordSize(size_t tailSize = 0) {
    static_assert(sizeof(Body) % 8 == 0);
    return sizeof(Header) + sizeof(Body) + ((tailSize + 7) & ~size_t{7});
}

template <class T>
std::string_view bytesOf(const T* items, size_t count = 1) {
    return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

using Tails = std::initializer_list<std::string_view>;

inline size_t tailSize(Tails tails) {
    size_t size = 0;
    for (const std::string_view tail : tails)
        size += tail.size();
    return size;
}

/// Writes a whole record to `out`, which must have room for recordSize(), and returns its size.
template <class Body>
size_t encode(char* out, const Body& body, Tails tails = {}) {
    const size_t size = recordSize<Body>(tailSize(tails));
    const Header header = makeHeader(Body::kKind, size);
    std::memset(out + size - 8, 0, 8);
    std::memcpy(out, &header, sizeof header);
    std::memcpy(out + sizeof header, &body, sizeof body);
    out += sizeof header + sizeof body;
    for (const std::string_view tail : tails) {
        if (!tail.empty())
            std::memcpy(out, tail.data(), tail.size());
        out += tail.size();
    }
    return size;
}

/// Appends a record to a std::string, or to anything else with its size(), resize() and data().
template <class Buffer, class Body>
void append(Buffer& buffer, const Body& body, Tails tails = {}) {
    const auto start = buffer.size();
    buffer.resize(start + static_cast<decltype(start)>(recordSize<Body>(tailSize(tails))));
    encode(buffer.data() + start, body, tails);
}

struct Record {
    Kind kind = Kind::Padding;
    /// With the header.
    std::string_view bytes;
};

enum class Framing { Whole, Incomplete, Invalid };

/// Finds the record that `bytes` begins with.
inline Framing frontRecord(std::string_view bytes, Record& record) {
    Header header{};
    if (bytes.size() < sizeof header)
        return Framing::Incomplete;
    std::memcpy(&header, bytes.data(), sizeof header);
    if (!isValid(header))
        return Framing::Invalid;
    if (sizeOf(header) > bytes.size())
        return Framing::Incomplete;
    record = {kindOf(header), {bytes.data(), sizeOf(header)}};
    return Framing::Whole;
}

/// Reads a record's parts in order. Past the end it yields zeros and empty text, and ok() turns false.
class Fields {
public:
    explicit Fields(const Record& record) : m_rest(record.bytes) { text(sizeof(Header)); }

    template <class T>
    T take() {
        T value{};
        const std::string_view bytes = text(sizeof value);
        if (!bytes.empty())
            std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

    std::string_view text(size_t size) {
        if (size > m_rest.size()) {
            m_ok = false;
            return {};
        }
        const std::string_view front(m_rest.data(), size);
        m_rest.remove_prefix(size);
        return front;
    }

    bool ok() const { return m_ok; }
    size_t remaining() const { return m_rest.size(); }

private:
    std::string_view m_rest;
    bool m_ok = true;
};

} // namespace statescope::format
