// Turns the bytes of a file or pipe into records, whether they are a recording or JSON Lines.
#pragma once

#include "base/result.h"
#include "formats/json_lines_decoder.h"
#include "formats/recording.h"

#include <string_view>

namespace inspector {

class StreamDecoder {
public:
    /// `name` becomes the game's name where text gives none.
    explicit StreamDecoder(std::string name) : m_name(std::move(name)) {}

    /// Takes the next bytes, cut anywhere, and appends whole records. A cut, damage, and skipped or broken
    /// lines are told in Note records.
    void feed(std::string_view bytes, std::string& records);
    /// Fails if the input is not a recording and has no line of ours. The message does not name the file.
    std::optional<Error> finish(std::string& records);

    /// Part of the input could not be read: a damaged record, or a broken line that looked like ours. A
    /// mere cut at the end does not count.
    bool damaged() const { return m_recording ? m_recording->damaged() : m_text && m_text->damaged(); }

private:
    std::string m_name;
    /// The first bytes, until they tell which of the two decoders is needed.
    std::string m_head;
    std::optional<RecordingDecoder> m_recording;
    std::optional<JsonLinesDecoder> m_text;
};

} // namespace inspector
