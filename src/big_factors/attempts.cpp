#include "big_factors/attempts.hpp"

#include "os/clock.hpp"

namespace gpuprimes {
namespace {

struct OutOfTime {};

}  // namespace

std::unique_ptr<Worker> AttemptTask::host_worker(const WorkerSettings& settings) const {
  const uint64_t memory = memory_ / settings.lanes;
  // A sieve may take a hundred times as long as its neighbours, and the other threads would wait for it.
  const uint64_t most = reach_ == BigFactoring::Reach::first ? 16 : 1;
  return std::make_unique<HostWorker>(always({1, most}), [this, memory](Range chunk, SinkOf<uint8_t> sink) {
    for (uint64_t index = chunk.first; index <= chunk.last; ++index) {
      attempts_[index]->advance(reach_, sink.check_stop, memory);
      sink.emit({{index, index}, 0, {}});
    }
  });
}

void Attempt::advance(BigFactoring::Reach reach, const StopCheck& check_stop, uint64_t memory) {
  const Stopwatch stopwatch;
  const auto check_stop_and_time = [&] {
    check_stop();
    if (stopwatch.seconds() >= seconds_left) throw OutOfTime{};
  };
  BigFactoring::Means means = BigFactoring::Means::on_this_thread(check_stop_and_time, memory);
  means.reach = reach;
  try {
    while (!is_over() && begun().step(means)) check_stop();
    seconds_left -= stopwatch.seconds();
  } catch (const OutOfTime&) {
    seconds_left = 0;
  }
}

}  // namespace gpuprimes
