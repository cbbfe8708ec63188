#pragma once

namespace rbar {

/// For a program that is about to end without unwinding: removes its unfinished files and kills its child processes.
/// Files that are being published are completed first, and any thread that then begins a file or a child waits for
/// good. Any thread may call it, but a signal handler may not.
void abandon_unfinished_work();

}  // namespace rbar
