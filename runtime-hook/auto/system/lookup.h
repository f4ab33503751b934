// Finds the functions that ours stand in for.
#pragma once

#include <atomic>

/// Makes a function take the place of the one of its name in the game's libraries. exports.map must list it.
#define STAND_IN extern "C" __attribute__((visibility("default")))
/// Within such a function: the code that called it.
#define CALLER __builtin_return_address(0)
/// Within the file of such a function: the one that it stands in for, or null.
#define REAL(name)                                                                                           \
    ([] {                                                                                                    \
        static constinit ::statescope::preload::RealFunction realFunction(#name);                            \
        return reinterpret_cast<decltype(&::name)>(realFunction.address());                                  \
    }())

namespace statescope::preload {

using Dlsym = void* (*)(void* handle, const char* name) noexcept;
/// The C library's. It may be called before any constructor has run.
Dlsym realDlsym() noexcept;
/// Also in a library that was loaded for one module alone, as Python loads SDL. Null if there is none.
void* findRealFunction(const char* name);
bool isOurs(const void* code);

class RealFunction {
public:
    explicit constexpr RealFunction(const char* name) : m_name(name) {}

    void* address() {
        void* found = m_address.load(std::memory_order_relaxed);
        if (!found)
            m_address.store(found = findRealFunction(m_name), std::memory_order_relaxed);
        return found;
    }
    /// For one that the game has looked up itself.
    void set(void* found) { m_address.store(found, std::memory_order_relaxed); }
    const char* name() const { return m_name; }

private:
    const char* m_name;
    std::atomic<void*> m_address{nullptr};
};

/// Set while the thread is in one of our functions, so that those which that one reaches do nothing special.
class Inside {
public:
    Inside() : m_wasInside(t_inside) { t_inside = true; }
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { t_inside = m_wasInside; }

    static bool now() { return t_inside; }

private:
    __attribute__((tls_model("initial-exec"))) static constinit inline thread_local bool t_inside = false;
    bool m_wasInside;
};

} // namespace statescope::preload
