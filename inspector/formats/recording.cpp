#include "formats/recording.h"

#include "format/codec.h"
#include "format/protocol.h"
#include "words/labels.h"

namespace inspector {
namespace {

/// Catches any change to one byte of the size, which could otherwise pass for a cut.
uint32_t headerCheck(uint32_t kindAndSize) {
    return (kindAndSize ^ kindAndSize >> 8 ^ kindAndSize >> 16 ^ kindAndSize >> 24 ^ 0xA5) & 0xFF;
}

uint32_t checkOf(std::string_view record) {
    uint32_t kindAndSize = 0;
    std::memcpy(&kindAndSize, record.data(), sizeof kindAndSize);
    uint64_t hash = kindAndSize;
    for (size_t at = sizeof(format::Header); at < record.size(); at += 8) {
        uint64_t word = 0;
        std::memcpy(&word, record.data() + at, 8);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return static_cast<uint32_t>(hash * 0x9E3779B97F4A7C15U >> 40) << 8 | headerCheck(kindAndSize);
}

} // namespace

std::string_view recordingMagic() {
    // The high byte and the line ends show up a transfer that took the file for text.
    return "\x89StateScope\r\n\x1A\n\x01";
}

void appendToRecording(std::string_view records, std::string& recording) {
    format::Record record;
    while (format::frontRecord(records, record) == format::Framing::Whole) {
        records.remove_prefix(record.bytes.size());
        if (format::isSocketOnly(record.kind) || record.kind == format::Kind::Seal)
            continue;
        const uint32_t check = checkOf(record.bytes);
        const size_t start = recording.size();
        recording += record.bytes;
        std::memcpy(recording.data() + start + offsetof(format::Header, check), &check, sizeof check);
    }
}

std::string recordingSeal() {
    std::string seal;
    format::append(seal, format::Seal{});
    const uint32_t check = checkOf(seal);
    std::memcpy(seal.data() + offsetof(format::Header, check), &check, sizeof check);
    return seal;
}

void appendNote(std::string_view text, std::string& records) {
    text = text.substr(0, 1000);
    format::append(records, format::Note{static_cast<uint32_t>(text.size()), 0}, {text});
}

void RecordingDecoder::feed(std::string_view bytes, std::string& records) {
    m_size += bytes.size();
    if (m_damaged)
        return;
    if (m_partial.empty()) {
        m_partial = bytes.substr(takeRecords(bytes, records));
    } else {
        m_partial += bytes;
        m_partial.erase(0, takeRecords(m_partial, records));
    }
}

size_t RecordingDecoder::takeRecords(std::string_view bytes, std::string& records) {
    size_t taken = 0;
    size_t sealSize = 0;
    while (taken < bytes.size() && !m_damaged) {
        const std::string_view rest = bytes.substr(taken);
        format::Header header{};
        format::Record record;
        const format::Framing framing = format::frontRecord(rest, record);
        if (rest.size() >= sizeof header)
            std::memcpy(&header, rest.data(), sizeof header);
        if (framing == format::Framing::Incomplete && !m_sealed) {
            m_damaged =
                rest.size() >= sizeof header && (header.check & 0xFF) != headerCheck(header.kindAndSize);
            break;
        }
        m_damaged = m_sealed || framing == format::Framing::Invalid || header.check != checkOf(record.bytes);
        if (!m_damaged) {
            taken += record.bytes.size();
            m_sealed = record.kind == format::Kind::Seal;
            sealSize = m_sealed ? record.bytes.size() : 0;
        }
    }
    records += bytes.substr(0, taken - sealSize);
    m_offset += taken;
    return taken;
}

void RecordingDecoder::finish(std::string& records) {
    if (m_sealed && !m_damaged)
        return;
    const std::string offset = std::to_string(m_offset);
    const std::string note = m_damaged ? "The recording is damaged at byte offset " + offset +
                                             ". What comes before that was read; the other " +
                                             countOf(m_size - m_offset, "byte") + " could not be."
                                       : "The recording was cut short. It was read up to its last whole "
                                         "record, which ends at byte offset " +
                                             offset + '.';
    appendNote(note, records);
    if (!m_sealed)
        format::append(records, format::End{format::EndKind::Unknown, 0, -1, 0});
}

} // namespace inspector
