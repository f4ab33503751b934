// Reads a whole recording or text that is in memory.
#pragma once

#include "formats/stream_decoder.h"
#include "history/build/history_builder.h"

namespace inspector {

/// `name` becomes the game's name where text gives none.
inline Result<HistoryPtr> readHistory(std::string_view bytes, std::string name = {}) {
    StreamDecoder decoder(std::move(name));
    std::string records;
    decoder.feed(bytes, records);
    if (const std::optional<Error> error = decoder.finish(records))
        return *error;
    HistoryBuilder builder;
    if (const std::optional<Error> error = builder.add(records))
        return *error;
    return builder.snapshot();
}

} // namespace inspector
