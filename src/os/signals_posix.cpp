#include <csignal>
#include <cstdlib>
#include <thread>

#include "os/signals.hpp"

namespace gpuprimes::os {

void take_signals(void (*handler)(int)) {
  // Blocked, not handled or ignored, because some OpenCL drivers replace every handler.
  sigset_t endings;
  sigset_t blocked;
  sigemptyset(&endings);
  sigemptyset(&blocked);
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action {};
    const bool ignored = sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
    const bool ends = !ignored && (signal == SIGINT || signal == SIGTERM || signal == SIGHUP);
    if (ends) sigaddset(&endings, signal);
    if (ends || ignored || signal == SIGPIPE || signal == SIGXFSZ) sigaddset(&blocked, signal);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  std::thread([endings, handler] {
    int signal = 0;
    if (sigwait(&endings, &signal) == 0) handler(signal);
  }).detach();
}

void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);  // A container's first process survives its own signals.
}

}  // namespace gpuprimes::os
