// For systems on which the preloaded library is not built.
#include "sources/auto/program_file.h"

namespace inspector {

bool isSurelyTheGame(const std::string&) {
    return false;
}

std::optional<Error> checkPreloadable(const std::string&) {
    return Error{
        "--auto and --replayable work only on 64-bit Linux with glibc; add the hook to the game instead"};
}

Result<statescope::preload::Orders> readOrders(const std::string& path, const AutoOptions&) {
    return checkPreloadable(path).value_or(Error());
}

} // namespace inspector
