// JSON Lines. Whatever the text, the records made from it must make sense.
#include "exercise.h"
#include "support/read_history.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const auto history = inspector::readHistory(testing::viewOf(data, size));
    if (history)
        testing::exercise(*history);
    else if (history.error().starts_with("record "))
        std::abort();
    inspector::StreamDecoder decoder({});
    std::string records;
    decoder.feed(testing::viewOf(data, size), records);
    testing::exerciseParts(records);
    return 0;
}
