// Finds the game in STATESCOPE_DIR. Prints on stderr who may open its pipe, and on stdout the records that
// the pipe carries until the game ends.
#include "format/codec.h"
#include "format/protocol.h"
#include "journal/folder.h"
#include "journal/journal_reader.h"
#include "platform/sockets.h"

#include <windows.h>

#include <aclapi.h>

using namespace statescope;

namespace {

/// By the name that the docs give, and with none of the hook's code.
bool describeAccess(std::string_view journalPath) {
    const std::string_view file = base::bytesFrom(journalPath, journalPath.rfind('/') + 1);
    const base::Path name =
        base::Path("\\\\.\\pipe\\statescope-").add(base::firstBytes(file, file.find('.')));
    HANDLE pipe = CreateFileA(name.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    ACL* list = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    HANDLE token = nullptr;
    TOKEN_USER us[16];
    DWORD size = 0;
    if (GetSecurityInfo(pipe, SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr,
                        &descriptor) != ERROR_SUCCESS ||
        !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) ||
        !GetTokenInformation(token, TokenUser, us, sizeof us, &size))
        return false;
    if (!list)
        std::fputs("allows everyone\n", stderr);
    void* found = nullptr;
    for (DWORD index = 0; list && GetAce(list, index, &found); ++index) {
        auto* entry = static_cast<ACCESS_ALLOWED_ACE*>(found);
        std::fprintf(stderr, "%s %s\n",
                     entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE ? "allows" : "mentions",
                     EqualSid(&entry->SidStart, us->User.Sid) ? "this user" : "another");
    }
    return CloseHandle(pipe) != 0;
}

bool copyRecords(const char* journalPath) {
    const platform::Handle socket = journal::connectToGame(journalPath);
    char hello[format::recordSize<format::Hello>()];
    format::encode(hello, format::Hello{format::kMajorVersion, format::kMinorVersion, 0});
    if (socket == platform::kNoHandle || platform::sendSome(socket, {hello, sizeof hello}) < 0)
        return false;
    char bytes[4096];
    for (ptrdiff_t size = 0; size >= 0; size = platform::receiveSome(socket, bytes, sizeof bytes)) {
        platform::SocketWait wait{socket, false, false};
        DWORD written = 0;
        if (size > 0 ? !WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, size, &written, nullptr)
                     : !platform::waitForSockets(&wait, 1, -1))
            return false;
    }
    return true;
}

} // namespace

int main() {
    base::Path living;
    journal::forEachJournal(journal::gameFolder().c_str(), [&living](const char* path) {
        journal::JournalReader reader;
        if (reader.open(path) && reader.life() == journal::Life::Alive)
            living.clear().add(path);
    });
    if (!living.empty() && describeAccess(living.view()) && copyRecords(living.c_str()))
        return 0;
    std::fprintf(stderr, "%s\n", living.empty() ? "no game is running" : platform::lastError());
    return 1;
}
