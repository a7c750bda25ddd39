#include "batch/timed_tests.hpp"

#include "big_tests/device_tester.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kPeriod = 1024;

uint64_t primes_among(Range positions) {
  return positions.last / kPeriod + 1 - divide_up(positions.first, kPeriod);
}

// The numbers are prime + 2 * offset, in an order that puts the prime's copies first.
uint64_t offset_at(const Integer& prime, uint64_t index, uint64_t primes) {
  return index < primes ? 0 : 3 * index + rest_modulo(prime, 3);
}

class TimedChunks {
 public:
  TimedChunks(opencl::Queue& queue, const big_tests::Programs& programs, Integer prime)
      : queue_(queue), tester_(queue, programs), prime_(std::move(prime)) {}

  void compute(Range chunk, SinkOf<TimedTestTask::Item> sink) {
    const uint64_t primes = primes_among(chunk);
    // Those that pass move to the start, where they were, so the offsets serve again.
    if (primes != uploaded_primes_ || width(chunk) > uploaded_) {
      std::vector<uint64_t> halves(2 * width(chunk));
      for (uint64_t index = primes, next = offset_at(prime_, primes, primes); index < width(chunk);
           ++index, next += 3)
        halves[2 * index] = next;
      queue_.upload(offsets_, halves);
      uploaded_ = width(chunk);
      uploaded_primes_ = primes;
    }
    sink.emit({chunk, tester_.keep_passing(BigTest::base_two, prime_, 2, offsets_, width(chunk)), {}});
  }

 private:
  opencl::Queue& queue_;
  big_tests::DeviceTester tester_;
  Integer prime_;
  opencl::Buffer<uint64_t> offsets_;
  uint64_t uploaded_ = 0;
  uint64_t uploaded_primes_ = 0;
};

}  // namespace

std::unique_ptr<Worker> TimedTestTask::host_worker(const WorkerSettings& /*settings*/) const {
  const ChunkSizes sizes{big_tests_at_once(prime_.bits()), 16 * kKiB};
  return std::make_unique<HostWorker>(always(sizes), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<Integer> numbers(width(chunk));
    for (uint64_t index = 0; index < numbers.size(); ++index)
      numbers[index] = prime_ + 2 * offset_at(prime_, index, primes_among(chunk));
    const std::vector<uint8_t> verdicts = take_big_test(BigTest::base_two, numbers, sink.check_stop);
    sink.emit({chunk, static_cast<uint64_t>(std::ranges::count(verdicts, 1)), {}});
  });
}

std::unique_ptr<Worker> TimedTestTask::device_worker(opencl::Device& device,
                                                     const WorkerSettings& settings) const {
  const big_tests::Programs programs =
      big_tests::Programs::build(device, settings, (prime_ + 6 * count_).bits());
  // Short tests need more of them in a chunk, to make up for its launches.
  const uint64_t fillings = std::clamp<uint64_t>(4096 / prime_.bits(), 1, 16);
  const uint64_t size = std::min(fillings * programs.numbers_to_fill, settings.memory_budget / 64 + 1);
  const uint64_t whole = size < 16 * kPeriod ? size : size / kPeriod * kPeriod;
  return std::make_unique<DeviceWorker>(device, settings, always({whole, whole}),
                                        set_up<TimedChunks>(programs, prime_));
}

}  // namespace gpuprimes
