#include "formats/stream_decoder.h"

namespace inspector {
namespace {

/// Nothing unless the bytes begin as an archive does.
std::optional<Error> packedError(std::string_view head) {
    struct Packer {
        std::string_view magic;
        const char* name;
        const char* unpacker;
    };
    constexpr Packer kPackers[] = {{"\x1F\x8B", "gzip", "zcat"},
                                   {"\x28\xB5\x2F\xFD", "zstd", "zstdcat"},
                                   {"\xFD\x37zXZ", "xz", "xzcat"},
                                   {"BZh", "bzip2", "bzcat"},
                                   {"PK\x03\x04", "zip", "unzip -p"}};
    for (const Packer& packer : kPackers) {
        if (head.starts_with(packer.magic)) {
            return Error{std::string("it is compressed with ") + packer.name + "; unpack it first, as in `" +
                         packer.unpacker + " FILE | statescope show -`"};
        }
    }
    return std::nullopt;
}

} // namespace

void StreamDecoder::feed(std::string_view bytes, std::string& records) {
    const std::string_view magic = recordingMagic();
    if (!m_recording && !m_text) {
        const size_t wanted = std::min(bytes.size(), magic.size() - m_head.size());
        m_head += bytes.substr(0, wanted);
        bytes.remove_prefix(wanted);
        if (m_head == magic)
            m_recording.emplace();
        else if (!magic.starts_with(m_head))
            m_text.emplace(m_name, records).feed(m_head, records);
    }
    if (m_recording)
        m_recording->feed(bytes, records);
    else if (m_text)
        m_text->feed(bytes, records);
}

std::optional<Error> StreamDecoder::finish(std::string& records) {
    if (m_head.empty())
        return Error{"it is empty"};
    if (!m_text) {
        (m_recording ? *m_recording : m_recording.emplace()).finish(records);
        return std::nullopt;
    }
    if (std::optional<Error> packed = packedError(m_head))
        return packed;
    std::optional<Error> error = m_text->finish(records);
    const std::string_view magic = recordingMagic();
    const auto offset = std::mismatch(m_head.begin(), m_head.end(), magic.begin()).first - m_head.begin();
    if (error && (m_head.starts_with(magic.substr(0, 6)) || m_head.find(magic.substr(6, 5)) == 6))
        error->message =
            "the recording is damaged at byte offset " + std::to_string(offset) + "; was it copied as text?";
    return error;
}

} // namespace inspector
