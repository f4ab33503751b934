// Text, variables, errors and the user's identity on Windows.
#include "platform/system_windows.h"

#ifdef _WIN32

#include <cstdlib>

namespace statescope::platform {
namespace {

/// Followed by its text.
struct LastingText {
    LastingText* next;

    char* text() { return reinterpret_cast<char*>(this + 1); }
};

LastingText* g_lastingTexts = nullptr;
SRWLOCK g_lastingLock = SRWLOCK_INIT;

} // namespace

WideText::WideText(const char* utf8) {
    if (MultiByteToWideChar(CP_UTF8, 0, utf8, -1, text, kWideCapacity) == 0)
        text[0] = L'\0';
}

base::Path toUtf8(const wchar_t* text) {
    char bytes[4096];
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, nullptr, nullptr);
    return base::Path(size > 0 ? bytes : "");
}

const char* permanentCopy(std::string_view text) {
    AcquireSRWLockExclusive(&g_lastingLock);
    LastingText* copy = g_lastingTexts;
    while (copy && copy->text() != text)
        copy = copy->next;
    if (!copy) {
        copy = static_cast<LastingText*>(std::calloc(1, sizeof(LastingText) + text.size() + 1));
        if (copy) {
            std::memcpy(copy->text(), text.data(), text.size());
            copy->next = g_lastingTexts;
            g_lastingTexts = copy;
        }
    }
    ReleaseSRWLockExclusive(&g_lastingLock);
    return copy ? copy->text() : nullptr;
}

const char* variable(const char* name) {
    // Not getenv(), which answers in the system's code page.
    const WideText wideName(name);
    wchar_t value[kWideCapacity];
    const DWORD size = GetEnvironmentVariableW(wideName.text, value, kWideCapacity);
    return size > 0 && size < kWideCapacity ? permanentCopy(toUtf8(value).view()) : nullptr;
}

const char* lastError() {
    const KeptError kept;
    const DWORD error = GetLastError();
    wchar_t message[512];
    DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                    FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                nullptr, error, 0, message, 512, nullptr);
    while (size > 0 && (message[size - 1] <= L' ' || message[size - 1] == L'.'))
        --size;
    message[size] = L'\0';
    base::Path text = toUtf8(message);
    if (text.empty())
        text.add(base::Text<32>().print("Windows error %lu", error).view());
    const char* copy = permanentCopy(text.view());
    return copy ? copy : "there is not enough memory";
}

UserOnly::UserOnly() {
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return;
    DWORD size = 0;
    // A protected list inherits no entries from the folder above.
    m_valid = GetTokenInformation(token, TokenUser, &m_token, sizeof m_token, &size) &&
              InitializeAcl(&m_access.list, sizeof m_access, ACL_REVISION) &&
              AddAccessAllowedAce(&m_access.list, ACL_REVISION, FILE_ALL_ACCESS, user()) &&
              InitializeSecurityDescriptor(&m_descriptor, SECURITY_DESCRIPTOR_REVISION) &&
              SetSecurityDescriptorOwner(&m_descriptor, user(), FALSE) &&
              SetSecurityDescriptorDacl(&m_descriptor, TRUE, &m_access.list, FALSE) &&
              SetSecurityDescriptorControl(&m_descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    m_attributes = {sizeof m_attributes, &m_descriptor, FALSE};
    const KeptError kept;
    CloseHandle(token);
}

} // namespace statescope::platform

#endif
