#include "formats/stream_decoder.h"

#include "formats/json_lines_decoder.h"
#include "formats/recording.h"
#include "history/build/history_builder.h"

namespace inspector {

struct StreamDecoder::Private {
    std::string name;
    /// The first bytes, until they tell which of the two decoders is needed.
    std::string head;
    std::optional<RecordingDecoder> recording;
    std::optional<JsonLinesDecoder> text;
};

StreamDecoder::StreamDecoder(std::string name) : d(std::make_unique<Private>()) {
    d->name = std::move(name);
}

StreamDecoder::~StreamDecoder() = default;

std::optional<Error> StreamDecoder::feed(std::string_view bytes, std::string& records) {
    const std::string_view magic = recordingMagic();
    if (!d->recording && !d->text) {
        const size_t wanted = std::min(bytes.size(), magic.size() - d->head.size());
        d->head += bytes.substr(0, wanted);
        bytes.remove_prefix(wanted);
        if (d->head == magic)
            d->recording.emplace();
        else if (!magic.starts_with(d->head))
            d->text.emplace(d->name, records).feed(d->head, records);
    }
    if (d->recording)
        d->recording->feed(bytes, records);
    else if (d->text)
        d->text->feed(bytes, records);
    return std::nullopt;
}

std::optional<Error> StreamDecoder::finish(std::string& records) {
    if (d->head.empty())
        return Error{"it is empty"};
    if (!d->text) {
        (d->recording ? *d->recording : d->recording.emplace()).finish(records);
        return std::nullopt;
    }
    std::optional<Error> error = d->text->finish(records);
    const std::string_view magic = recordingMagic();
    const auto offset = std::mismatch(d->head.begin(), d->head.end(), magic.begin()).first - d->head.begin();
    if (error && (d->head.starts_with(magic.substr(0, 6)) || d->head.find(magic.substr(6, 5)) == 6))
        error->message =
            "the recording is damaged at byte offset " + std::to_string(offset) + "; was it copied as text?";
    return error;
}

bool StreamDecoder::damaged() const {
    return d->recording ? d->recording->damaged() : d->text && d->text->damaged();
}

Result<HistoryPtr> readHistory(std::string_view bytes, std::string name) {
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
