// Tells the program's string literals from text that may change.
#pragma once

#include <cstddef>
#include <cstdint>

namespace statescope::platform {

/// The read-only parts of the executable, which stay as they are until the process ends. A library's are not
/// among them: it may be unloaded. There are none where the system does not tell.
class ProgramConstants {
public:
    ProgramConstants();

    bool holds(const void* address) const {
        for (size_t i = 0; i < m_count; ++i) {
            if (reinterpret_cast<uintptr_t>(address) - m_parts[i].start < m_parts[i].size)
                return true;
        }
        return false;
    }

private:
    struct Part {
        uintptr_t start;
        size_t size;
    };

    static constexpr size_t kMaxParts = 8;

    Part m_parts[kMaxParts] = {};
    size_t m_count = 0;
};

} // namespace statescope::platform
