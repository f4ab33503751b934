// What the fuzz targets do with a history that could be read: all that the window and the commands would.
#pragma once

#include "history/history.h"

#include <string_view>

namespace testing {

void exercise(const inspector::HistoryPtr& history);

inline std::string_view viewOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// Cuts parts out of records that make sense, and aborts if a part does not.
void exerciseParts(std::string_view records);

} // namespace testing
