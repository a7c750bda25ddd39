#include "cli/interrupts.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <set>
#include <thread>

#include "cli/output/console.hpp"
#include "cli/refusal.hpp"
#include "os/signals.hpp"

namespace gpuprimes::cli {
namespace {

constexpr std::chrono::milliseconds kTimeToSave{800};

struct State {
  std::atomic<int> signal = 0;
  std::atomic<bool> saves = false;
  std::mutex mutex;
  std::set<const os::LockedFile*> unfinished;
};

// Never destroyed: a signal may come while the process exits.
State& state() {
  static State* const instance = new State;
  return *instance;
}

void clean_up() {
  state().mutex.lock();  // For good, so that no thread starts another file.
  for (const os::LockedFile* file : state().unfinished) file->remove_if_possible();
  clear_status();
}

void on_signal(int signal) {
  state().signal = signal;
  if (state().saves) std::this_thread::sleep_for(kTimeToSave);
  die_if_interrupted();
}

}  // namespace

void watch_interrupts() {
  static std::once_flag once;
  std::call_once(once, os::take_signals, on_signal);
}

void allow_time_to_save() { state().saves = true; }

bool interrupted() { return state().signal != 0; }

void die_if_interrupted() {
  if (!interrupted()) return;
  clean_up();
  os::die_by(state().signal);
}

void die_of_closed_pipe() {
  die_if_interrupted();
  clean_up();
  std::_Exit(kExitClosedPipe);
}

void remove_on_early_end(const os::LockedFile& file) {
  const std::lock_guard lock(state().mutex);
  state().unfinished.insert(&file);
}

void keep_on_early_end(const os::LockedFile& file) {
  const std::lock_guard lock(state().mutex);
  state().unfinished.erase(&file);
}

}  // namespace gpuprimes::cli
