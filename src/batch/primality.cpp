#include "math/primality.hpp"

#include <cstring>
#include <numeric>

#include "batch/batch.hpp"
#include "batch/numbers.hpp"
#include "batch/primality.cl.hpp"
#include "batch/sample.hpp"
#include "math/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/first_use.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kPiece = 1U << 19U;

PartOf<uint8_t> part_of(Range indices, std::vector<uint8_t> verdicts) {
  ASSERT(verdicts.size() <= kMax32);  // a narrow sum is several times faster
  return {indices, std::accumulate(verdicts.begin(), verdicts.end(), uint32_t{0}), std::move(verdicts)};
}

template <typename Number>
class DeviceTester {
 public:
  DeviceTester(opencl::Queue& queue, opencl::Program program, std::span<const Number> numbers)
      : queue_(queue), program_(std::move(program)), numbers_(numbers) {}

  void compute(Range chunk, SinkOf<uint8_t> sink) {
    // Small enough for a slow device to get through primes soon, though it was measured on even numbers.
    const uint64_t most = std::min(kPiece, 32 * kKiB * queue_.device().compute_units()) / kWords;
    for_each_piece(chunk, most, [&](Range piece) {
      const uint64_t count = width(piece);
      const uint64_t capacity = std::min<uint64_t>(kPiece / kWords, numbers_.size());
      const std::shared_ptr<uint64_t[]> pinned = queue_.pinned_memory<uint64_t>(capacity * kWords);
      std::memcpy(pinned.get(), &numbers_[piece.first], count * sizeof(Number));
      queue_.upload(input_, {pinned.get(), count * kWords});
      queue_.reserve(verdicts_, count);
      opencl::Work work = opencl::for_groups(divide_up(count, NUMBERS_PER_GROUP),
                                             (kWords == 1 ? 150.0 : 1500.0) * NUMBERS_PER_GROUP, 128);
      work.surprise = 16;  // a prime takes that much longer than the average number
      queue_.launch(work, kernels::test_primality{.numbers = input_, .count = count, .verdicts = verdicts_},
                    program_);
      const PayloadOf<uint8_t> verdicts = queue_.read_pinned(verdicts_, count, capacity);
      sink.emit(part_of(piece, {verdicts.items.begin(), verdicts.items.end()}));
    });
  }

 private:
  static constexpr uint64_t kWords = kWordsIn<Number>;

  opencl::Queue& queue_;
  opencl::Program program_;
  std::span<const Number> numbers_;
  opencl::Buffer<uint64_t> input_;
  opencl::Buffer<uint8_t> verdicts_;
};

}  // namespace

template <typename Number>
std::unique_ptr<Worker> PrimalityTaskOf<Number>::host_worker(const WorkerSettings& /*settings*/) const {
  constexpr ChunkSizes kSizes = kWordsIn<Number> == 1 ? ChunkSizes{4096, 65'536} : ChunkSizes{512, 16'384};
  return std::make_unique<HostWorker>(always(kSizes), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<uint8_t> verdicts(width(chunk));
    std::ranges::transform(numbers_.subspan(chunk.first, width(chunk)), verdicts.begin(), [](Number number) {
      const u128 n = value_of(number);
      return n <= kMax64 ? is_prime(low_half(n)) : is_wide_prime(n);
    });
    sink.emit(part_of(chunk, std::move(verdicts)));
  });
}

template <typename Number>
std::unique_ptr<Worker> PrimalityTaskOf<Number>::device_worker(opencl::Device& device,
                                                               const WorkerSettings& settings) const {
  const auto check = [&](const opencl::Program& /*program*/) {
    std::vector<Number> sample;
    if constexpr (kWordsIn<Number> == 1) {
      sample = odd_numbers_of_every_length(512);
    } else {
      sample = wide_numbers_to_test();
    }
    require_agreement(PrimalityTaskOf(sample), device, sample_settings(settings, Algorithm::test));
    return true;
  };
  // Finding the largest number, for a narrower program, would take longer than a GPU takes for the test.
  const opencl::Program program =
      device.program(kernels::test_primality::kFile, check,
                     kWordsIn<Number> == 1 ? "" : opencl::limbs_define(opencl::limbs_for(kMax128)));
  constexpr uint64_t kSmallest = kPiece / kWordsIn<Number>;
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, always({kSmallest, 8 * kSmallest}),
                                        set_up<DeviceTester<Number>>(program, numbers_));
}

template class PrimalityTaskOf<uint64_t>;
template class PrimalityTaskOf<Uint128>;

}  // namespace gpuprimes
