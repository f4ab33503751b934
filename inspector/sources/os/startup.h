// What a program of ours inherits: made harmless to us, and handed on unchanged to the games that we launch.
#pragma once

namespace inspector {

/// The first call of main(). Afterwards the exits of children can be collected, no file takes the number of a
/// closed standard stream, and passing the limit on file sizes is a failed write.
void prepareProcess();
/// Between fork and exec: ignores and blocks the signals that were ignored and blocked when we started.
void restoreInheritedSignals();
/// From now on, a lack of memory on any thread ends the process with a message and this exit status.
void exitWhenOutOfMemory(int status);

} // namespace inspector
