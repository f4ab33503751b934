// Prints the records that the journal reader of a release finds in a journal.
#ifdef STATESCOPE_RELEASE_HOOK
#include STATESCOPE_RELEASE_HOOK
#else
#include "journal/journal_reader.h"
#endif

#include <cstdio>

int main(int argc, char** argv) {
    statescope::journal::JournalReader reader;
    statescope::format::JournalCursor cursor{};
    for (bool more = argc == 2 && reader.open(argv[1]); more;) {
        const statescope::journal::Batch batch = reader.read(cursor);
        std::fwrite(batch.records.data(), 1, batch.records.size(), stdout);
        more = batch.more;
    }
    std::fputs(reader.error(), stderr);
}
