// Call stacks, loaded libraries and native debuggers on Windows.
#include "platform/process.h"

#include "platform/system_windows.h"

#ifdef _WIN32

#include <initializer_list>

namespace statescope::platform {
namespace {

const char* pathOfModule(HMODULE module) {
    if (!module)
        return nullptr;
    if (module == GetModuleHandleW(nullptr))
        return "";
    wchar_t path[kWideCapacity];
    const DWORD size = GetModuleFileNameW(module, path, kWideCapacity);
    return size > 0 && size < kWideCapacity ? permanentCopy(toUtf8(path).view()) : nullptr;
}

} // namespace

HMODULE moduleAt(const void* address) {
    const KeptError kept;
    MEMORY_BASIC_INFORMATION region{};
    const bool inImage = VirtualQuery(address, &region, sizeof region) != 0 && region.Type == MEM_IMAGE;
    return inImage ? static_cast<HMODULE>(region.AllocationBase) : nullptr;
}

Call callAt(const void* code) {
    const HMODULE module = moduleAt(code);
    return {pathOfModule(module), reinterpret_cast<uintptr_t>(code) - reinterpret_cast<uintptr_t>(module)};
}

size_t captureCalls(const void* first, Call (&calls)[kMaxCalls]) {
    const KeptError kept;
    constexpr DWORD kRoom = kMaxCalls + 8;
    void* addresses[kRoom];
    const size_t found = RtlCaptureStackBackTrace(0, kRoom, addresses, nullptr);
    size_t next = 0;
    while (next < found && addresses[next] != first)
        ++next;
    size_t count = 0;
    // Wine reads on past the null address at the stack's end.
    for (next = next < found ? next : 0; next < found && addresses[next] && count < kMaxCalls; ++next)
        calls[count++] = callAt(addresses[next]);
    return count;
}

uint64_t moduleIdentity(const void* code) {
    const auto* image = reinterpret_cast<const char*>(moduleAt(code));
    if (!image)
        return 0;
    // A rebuilt DLL often comes back at the same address. Its headers hold the link time and the layout.
    const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
        image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
    const IMAGE_OPTIONAL_HEADER& layout = headers->OptionalHeader;
    uint64_t identity = reinterpret_cast<uintptr_t>(image);
    for (const DWORD field : {headers->FileHeader.TimeDateStamp, layout.CheckSum, layout.SizeOfImage,
                              layout.SizeOfCode, layout.AddressOfEntryPoint})
        identity = (identity ^ field) * 0x100000001B3;
    return identity | 1;
}

void trapIfDebugged() {
    if (IsDebuggerPresent())
        DebugBreak();
}

bool hasRaceDetector() {
    return false;
}

void tellLocked(void*) {}
void tellUnlocking(void*) {}

} // namespace statescope::platform

#endif
