// Tells the program's string literals from text that may change.
#pragma once

namespace statescope::platform {

/// Whether the address is in a read-only part of the executable, which stays as it is until the process ends.
/// A library's is not: it may be unloaded. Always false where the system does not tell. Takes no lock.
bool isProgramConstant(const void* address);

} // namespace statescope::platform
