// The `.statescope` file: a magic number, records with checksums, and a Seal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace inspector {

/// A recording is recordingMagic(), then any number of appendToRecording(), then recordingSeal().
std::string_view recordingMagic();
/// Appends whole records with their checksums, leaving out those that only the socket carries.
void appendToRecording(std::string_view records, std::string& recording);
std::string recordingSeal();

/// Appends a Note record, which tells the user something about the input. A long text is cut.
void appendNote(std::string_view text, std::string& records);

/// Takes what follows the magic number, cut anywhere, and yields the records whose checksums hold.
class RecordingDecoder {
public:
    void feed(std::string_view bytes, std::string& records);
    /// Adds a Note and an End if the recording was cut or damaged.
    void finish(std::string& records);
    bool damaged() const { return m_damaged; }

private:
    size_t takeRecords(std::string_view bytes, std::string& records);

    std::string m_partial;
    /// Of the first byte that has not been taken as part of a good record.
    uint64_t m_offset = recordingMagic().size();
    uint64_t m_size = recordingMagic().size();
    bool m_sealed = false;
    bool m_damaged = false;
};

} // namespace inspector
