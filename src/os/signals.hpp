#pragma once

namespace gpuprimes::os {

/// Calls the handler, on a thread of its own, at the first signal that asks the process to end.
/// An ignored signal stays ignored. A closed pipe and a file size limit become errors of write.
void take_signals(void (*handler)(int));
/// Ends the process so that its parent sees the signal as the cause.
[[noreturn]] void die_by(int signal);

}  // namespace gpuprimes::os
