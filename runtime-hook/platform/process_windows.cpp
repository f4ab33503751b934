// Time, memory, the command line and stderr on Windows.
#include "platform/process.h"

#include "platform/system_windows.h"

#ifdef _WIN32

#include <cwchar>

namespace statescope::platform {
namespace {

bool isBlank(char byte) {
    return byte == ' ' || byte == '\t';
}

/// Appends one argument, unquoted as the C runtime does it, and returns where it ends.
const char* takeArgument(const char* next, base::Bytes& out) {
    for (bool quoted = false; *next && (quoted || !isBlank(*next));) {
        const size_t slashes = std::strspn(next, "\\");
        next += slashes;
        for (size_t kept = *next == '"' ? slashes / 2 : slashes; kept > 0; --kept)
            out.push('\\');
        if (*next != '"') {
            if (slashes == 0)
                out.push(*next++);
        } else if (slashes % 2 != 0) {
            out.push(*next++);
        } else if (quoted && next[1] == '"') {
            out.push('"');
            next += 2;
        } else {
            quoted = !quoted;
            ++next;
        }
    }
    out.push('\0');
    return next;
}

} // namespace

int64_t monotonicNs() {
    constexpr int64_t kSecond = 1'000'000'000;
    LARGE_INTEGER rate{};
    LARGE_INTEGER count{};
    QueryPerformanceFrequency(&rate);
    QueryPerformanceCounter(&count);
    return count.QuadPart / rate.QuadPart * kSecond +
           count.QuadPart % rate.QuadPart * kSecond / rate.QuadPart;
}

int64_t unixNs() {
    constexpr int64_t kTicksFrom1601To1970 = 116'444'736'000'000'000;
    FILETIME now{};
    GetSystemTimeAsFileTime(&now);
    return ((int64_t{now.dwHighDateTime} << 32 | now.dwLowDateTime) - kTicksFrom1601To1970) * 100;
}

ThreadId systemThreadId() {
    return GetCurrentThreadId();
}

void yieldThread() {
    SwitchToThread();
}

void sleepUs(int microseconds) {
    Sleep(static_cast<DWORD>((microseconds + 999) / 1000));
}

uint32_t processId() {
    return GetCurrentProcessId();
}

base::Path programPath() {
    wchar_t path[kWideCapacity];
    const DWORD size = GetModuleFileNameW(nullptr, path, kWideCapacity);
    return size > 0 && size < kWideCapacity ? toUtf8(path) : base::Path();
}

void appendArguments(base::Bytes& out, size_t limit) {
    // CommandLineToArgvW would load the shell's and the desktop's libraries into the game.
    const wchar_t* wide = GetCommandLineW();
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, nullptr, 0, nullptr, nullptr);
    base::Bytes line;
    if (size <= 0 || !line.resize(static_cast<size_t>(size)) ||
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, line.data(), size, nullptr, nullptr) != size)
        return;
    const char* next = line.data();
    // In the program's name a backslash escapes nothing.
    for (bool quoted = false; *next && (quoted || !isBlank(*next)); ++next)
        quoted = quoted != (*next == '"');
    base::Bytes all;
    while (*(next += std::strspn(next, " \t")))
        next = takeArgument(next, all);
    const std::string_view text = base::firstBytes(base::view(all), limit);
    base::append(out, base::firstBytes(text, text.rfind('\0') + 1));
}

// Windows has no fork, so there is never a child to detach from the journal.
void onFork(void (*)(), void (*)(), void (*)()) {}
bool mapAgain(char*, size_t, char*) {
    return false;
}

void detachMapping(char*, size_t) {}

char* mapMemory(size_t size) {
    return static_cast<char*>(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

void warn(std::string_view message) {
    const KeptError kept;
    base::Text<4096> line("statescope: ");
    for (const char& byte : base::clipped(message, 4000))
        line.add(static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F ? "?" : std::string_view(&byte, 1));
    line.add("\r\n");

    const WideText wide(line.c_str());
    HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    DWORD written = 0;
    const bool shown =
        GetConsoleMode(stream, &mode)
            ? WriteConsoleW(stream, wide.text, static_cast<DWORD>(std::wcslen(wide.text)), &written, nullptr)
            : WriteFile(stream, line.c_str(), static_cast<DWORD>(line.size()), &written, nullptr);
    // A game without a console has no stderr.
    if (!shown)
        OutputDebugStringW(wide.text);
}

} // namespace statescope::platform

#endif
