#include "math/primality.hpp"

#include <numeric>

#include "batch/batch.hpp"
#include "batch/primality.cl.hpp"
#include "batch/sample.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/first_use.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kPiece = 1U << 19U;

PartOf<uint8_t> part_of(Range indices, std::vector<uint8_t> verdicts) {
  ASSERT(verdicts.size() <= kMax32);  // a narrow sum is several times faster
  return {indices, std::accumulate(verdicts.begin(), verdicts.end(), uint32_t{0}), std::move(verdicts)};
}

class DeviceTester {
 public:
  DeviceTester(opencl::Queue& queue, std::span<const uint64_t> numbers) : queue_(queue), numbers_(numbers) {}

  void compute(Range chunk, SinkOf<uint8_t> sink) {
    // Small enough for a slow device to get through primes soon, though it was measured on even numbers.
    const uint64_t most = std::min(kPiece, 32 * kKiB * queue_.device().compute_units());
    for_each_piece(chunk, most, [&](Range piece) {
      const uint64_t count = width(piece);
      const uint64_t capacity = std::min<uint64_t>(kPiece, numbers_.size());
      const std::shared_ptr<uint64_t[]> pinned = queue_.pinned_memory<uint64_t>(capacity);
      std::ranges::copy(numbers_.subspan(piece.first, count), pinned.get());
      queue_.upload(input_, {pinned.get(), count});
      queue_.reserve(verdicts_, count);
      opencl::Work work =
          opencl::for_groups(divide_up(count, NUMBERS_PER_GROUP), 150.0 * NUMBERS_PER_GROUP, 128);
      work.surprise = 16;  // a prime takes that much longer than the average number
      queue_.launch(work, kernels::test_primality{.numbers = input_, .count = count, .verdicts = verdicts_});
      const PayloadOf<uint8_t> verdicts = queue_.read_pinned(verdicts_, count, capacity);
      sink.emit(part_of(piece, {verdicts.items.begin(), verdicts.items.end()}));
    });
  }

 private:
  opencl::Queue& queue_;
  std::span<const uint64_t> numbers_;
  opencl::Buffer<uint64_t> input_;
  opencl::Buffer<uint8_t> verdicts_;
};

}  // namespace

std::unique_ptr<Worker> PrimalityTask::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(always({4096, 65'536}), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<uint8_t> verdicts(width(chunk));
    std::ranges::transform(numbers_.subspan(chunk.first, width(chunk)), verdicts.begin(), is_prime);
    sink.emit(part_of(chunk, std::move(verdicts)));
  });
}

std::unique_ptr<Worker> PrimalityTask::device_worker(opencl::Device& device,
                                                     const WorkerSettings& settings) const {
  device.program(kernels::test_primality::kFile, [&](const opencl::Program& /*program*/) {
    const std::vector<uint64_t> sample = odd_numbers_of_every_length(512);
    require_agreement(PrimalityTask(sample), device, sample_settings(settings, Algorithm::test));
    return true;
  });
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, always({kPiece, 8 * kPiece}),
                                        set_up<DeviceTester>(numbers_));
}

}  // namespace gpuprimes
