// The record decoder. The input is taken as bare records too, as checksums would keep most changes out.
#include "exercise.h"
#include "formats/recording.h"
#include "history/build/history_builder.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    std::string_view bytes = testing::viewOf(data, size);
    if (bytes.starts_with(inspector::recordingMagic()))
        bytes.remove_prefix(inspector::recordingMagic().size());
    inspector::RecordingDecoder recording;
    std::string records;
    recording.feed(bytes.substr(0, size / 2), records);
    recording.feed(bytes.substr(std::min(size / 2, bytes.size())), records);
    recording.finish(records);

    inspector::HistoryBuilder builder;
    builder.add(bytes);
    testing::exercise(builder.snapshot());
    testing::exerciseParts(bytes);
    return 0;
}
