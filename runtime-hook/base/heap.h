// new and delete on malloc, for the reasons given in array.h.
#pragma once

#include <cstdlib>
#include <new>

namespace statescope::base {

/// Null if there is no memory.
template <class T>
T* create() {
    void* memory = std::malloc(sizeof(T));
    return memory ? new (memory) T() : nullptr;
}

template <class T>
void destroy(T* object) {
    if (object)
        object->~T();
    std::free(object);
}

} // namespace statescope::base
