// Asks glibc and the C++ runtime. Their symbols are looked up by name, so that the hook depends on neither.
#include "platform/last_words_posix.h"

#ifndef _WIN32

#include "platform/symbols_posix.h"

#include <exception>

namespace statescope::platform {
namespace {

/// glibc's, which it keeps for readers of core files.
struct AbortMessage {
    unsigned size;
    char text[1];
};

/// A std::type_info in the Itanium ABI. Only that of a class with a single base has `base`.
struct TypeInfo {
    const void* const* table;
    const char* name;
    const TypeInfo* base;
};

/// Is returned as a std::exception_ptr is, which having a destructor of its own decides.
struct ExceptionPointer {
    ~ExceptionPointer() { object = nullptr; }
    const std::exception* object;
};

AbortMessage* const* g_abortMessage = nullptr;
const TypeInfo* (*g_exceptionType)() = nullptr;
ExceptionPointer (*g_currentException)() = nullptr;
const void* const* g_singleBaseTable = nullptr;

bool isStandardException(const TypeInfo* type) {
    // An object points two words into its table.
    while (type && std::strcmp(type->name, "St9exception") != 0)
        type = type->table == g_singleBaseTable + 2 ? type->base : nullptr;
    return type != nullptr;
}

} // namespace

void prepareLastWords() {
    findSymbol("__abort_msg", g_abortMessage);
    findSymbol("__cxa_current_exception_type", g_exceptionType);
    findSymbol("_ZSt17current_exceptionv", g_currentException);
    findSymbol("_ZTVN10__cxxabiv120__si_class_type_infoE", g_singleBaseTable);
}

std::string_view lastWords() {
    const char* words = nullptr;
    if (g_abortMessage && *g_abortMessage) {
        words = (*g_abortMessage)->text;
    } else if (g_exceptionType && g_currentException && g_singleBaseTable &&
               isStandardException(g_exceptionType())) {
        const std::exception* thrown = g_currentException().object;
        words = thrown ? thrown->what() : nullptr;
    }
    std::string_view text = words ? words : "";
    while (!text.empty() && text.back() == '\n')
        text.remove_suffix(1);
    return text;
}

} // namespace statescope::platform

#endif
