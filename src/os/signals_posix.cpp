#include <csignal>
#include <cstdlib>
#include <thread>

#include "os/signals.hpp"

namespace gpuprimes::os {

void take_signals(void (*handler)(int)) {
  // Blocked, not handled, because some OpenCL drivers replace every handler.
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  struct sigaction hangup {};
  if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaddset(&endings, SIGHUP);
  sigset_t blocked = endings;
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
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
