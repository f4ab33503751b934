// Turns the bytes of a file or pipe into records, whether they are a recording or JSON Lines.
#pragma once

#include "base/result.h"
#include "history/history.h"

#include <string_view>

namespace inspector {

class StreamDecoder {
public:
    /// `name` becomes the game's name where text gives none.
    explicit StreamDecoder(std::string name);
    ~StreamDecoder();
    StreamDecoder(const StreamDecoder&) = delete;
    StreamDecoder& operator=(const StreamDecoder&) = delete;

    /// Takes the next bytes, cut anywhere, and appends whole records. A cut, damage, and skipped or broken
    /// lines are told in Note records. It fails where the input is neither a recording nor holds any line of
    /// ours; the message does not name the file.
    std::optional<Error> feed(std::string_view bytes, std::string& records);
    std::optional<Error> finish(std::string& records);

    /// Part of the input could not be read: a damaged record, or a broken line that looked like ours. A
    /// mere cut at the end does not count.
    bool damaged() const;

private:
    struct Private;
    std::unique_ptr<Private> d;
};

/// Reads a whole recording or text that is in memory.
Result<HistoryPtr> readHistory(std::string_view bytes, std::string name = {});

} // namespace inspector
