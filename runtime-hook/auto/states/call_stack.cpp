#include "auto/states/call_stack.h"

#include "auto/system/lookup.h"

#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

/// Unlike the top of the main thread's stack, it is as far from main() in every run.
extern "C" void* __libc_stack_end;

namespace statescope::preload {
namespace {

// As DWARF numbers them.
#if defined(__x86_64__)
constexpr int kFramePointer = 6;
constexpr int kPreserved[] = {3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
constexpr int kFramePointer = 29;
constexpr int kPreserved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28};
#endif

constexpr size_t kMostCalls = 128;
constexpr size_t kLargestStack = size_t{256} << 20;

_Unwind_Reason_Code addCall(_Unwind_Context* context, void* user) {
    auto& stack = *static_cast<CallStack*>(user);
    CallStack::Call call{_Unwind_GetIP(context) - 1, _Unwind_GetCFA(context)};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as numbers.
    if (stack.calls.empty() && isOurs(reinterpret_cast<void*>(call.code)))
        return _URC_NO_REASON;
#if defined(__x86_64__) || defined(__aarch64__)
    call.framePointer = _Unwind_GetGR(context, kFramePointer);
    for (size_t i = 0; stack.calls.empty() && i < std::size(kPreserved); ++i)
        stack.registers.push_back(_Unwind_GetGR(context, kPreserved[i]));
#endif
    if (!stack.calls.empty())
        stack.calls.back().frame = call.stackPointer;
    stack.calls.push_back(call);
    return stack.calls.size() < kMostCalls ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uintptr_t stackEnd() {
    if (gettid() == getpid())
        return reinterpret_cast<uintptr_t>(__libc_stack_end);
    pthread_attr_t attributes;
    void* lowest = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<uintptr_t>(lowest) + size;
}

} // namespace

CallStack unwindStack() {
    CallStack stack;
    // Makes this function save every preserved register, so that the unwinder knows where each is.
    __builtin_unwind_init();
    _Unwind_Backtrace(addCall, &stack);
    if (const uintptr_t end = stackEnd();
        !stack.calls.empty() && end - stack.calls[0].stackPointer < kLargestStack)
        stack.range = {stack.calls[0].stackPointer, end};
    return stack;
}

} // namespace statescope::preload
