#include "math/primality/primality.hpp"

#include "batch/batch.hpp"
#include "batch/device_test.hpp"
#include "batch/numbers.hpp"
#include "batch/primality.cl.hpp"
#include "batch/sample.hpp"
#include "batch/verdicts.hpp"
#include "math/primality/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/kernel_check.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kPiece = 1U << 19U;

template <typename Number>
class PieceTester {
 public:
  PieceTester(opencl::Queue& queue, opencl::Program program, NumberSource<Number> numbers)
      : queue_(queue), program_(std::move(program)), numbers_(std::move(numbers)) {}

  void compute(Range chunk, SinkOf<uint8_t> sink) {
    // Pieces are small enough that a slow device soon finishes one full of primes, even if its speed was
    // measured on even numbers.
    const uint64_t most = std::min(kPiece, 32 * kKiB * queue_.device().compute_units()) / kWords;
    for_each_piece(chunk, most, [&](Range piece) {
      const uint64_t count = width(piece);
      const uint64_t capacity = std::min<uint64_t>(kPiece / kWords, numbers_.size());
      const std::shared_ptr<uint64_t[]> pinned = queue_.pinned_memory<uint64_t>(capacity * kWords);
      numbers_.fetch(piece.first, {reinterpret_cast<Number*>(pinned.get()), count});
      queue_.upload(input_, {pinned.get(), count * kWords});
      launch_primality_test(queue_, program_, kWords, input_, count, verdicts_);
      const PayloadOf<uint8_t> verdicts = queue_.read_pinned(verdicts_, count, capacity);
      sink.emit(verdicts_part(piece, {verdicts.items.begin(), verdicts.items.end()}));
    });
  }

 private:
  static constexpr uint64_t kWords = kWordsIn<Number>;

  opencl::Queue& queue_;
  opencl::Program program_;
  NumberSource<Number> numbers_;
  opencl::Buffer<uint64_t> input_;
  opencl::Buffer<uint8_t> verdicts_;
};

}  // namespace

opencl::Program primality_program(opencl::Device& device, const WorkerSettings& settings, uint64_t words) {
  const auto check = [&](const opencl::Program& /*program*/) {
    const WorkerSettings alone = sample_settings(settings, Algorithm::test);
    if (words == 1) require_agreement(PrimalityTask(odd_numbers_of_every_length(512)), device, alone);
    if (words == 2) require_agreement(PrimalityTaskOf<Uint128>(wide_numbers_to_test()), device, alone);
    return true;
  };
  // Wide numbers always get the most limbs. Finding the largest number, to choose fewer, would take longer
  // than a GPU takes for the test.
  return device.program(kernels::test_primality::kFile, check,
                        words == 1 ? "" : opencl::limbs_define(opencl::limbs_for(kMax128)));
}

void launch_primality_test(opencl::Queue& queue, const opencl::Program& program, uint64_t words,
                           const opencl::Buffer<uint64_t>& numbers, uint64_t count,
                           opencl::Buffer<uint8_t>& verdicts) {
  constexpr uint64_t kGroup = 128;
  queue.reserve(verdicts, count);
  // More for each group leave fewer work-items idle in its later rounds, but few groups leave the device
  // idle.
  const uint64_t each = std::clamp(count / (4 * queue.device().compute_units()) / kGroup * kGroup, kGroup,
                                   MOST_NUMBERS_PER_GROUP);
  opencl::Work work = opencl::for_groups(divide_up(count, each),
                                         (words == 1 ? 150.0 : 1500.0) * static_cast<double>(each), kGroup);
  // A prime takes 16 times as long as the average number. A CPU has no watchdog, and its threads take some
  // milliseconds to spread over the cores.
  work.surprise =
      opencl::ByKind<double>{.cpu = words == 1 ? 2.0 : 16.0, .gpu = 16}.on(queue.device().traits());
  queue.launch(
      work,
      kernels::test_primality{.numbers = numbers, .count = count, .numbers_each = each, .verdicts = verdicts},
      program);
}

template <typename Number>
std::unique_ptr<Worker> PrimalityTaskOf<Number>::host_worker(const WorkerSettings& /*settings*/) const {
  constexpr ChunkSizes kSizes = kWordsIn<Number> == 1 ? ChunkSizes{4096, 65'536} : ChunkSizes{512, 16'384};
  return std::make_unique<HostWorker>(always(kSizes), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<uint8_t> verdicts(width(chunk));
    std::array<Number, 512> room;
    for_each_piece(chunk, room.size(), [&](Range piece) {
      const std::span<Number> numbers = std::span(room).first(width(piece));
      numbers_.fetch(piece.first, numbers);
      std::ranges::transform(numbers, &verdicts[piece.first - chunk.first], [](Number number) {
        const u128 n = value_of(number);
        return n <= kMax64 ? is_prime(low_half(n)) : is_wide_prime(n);
      });
    });
    sink.emit(verdicts_part(chunk, std::move(verdicts)));
  });
}

template <typename Number>
std::unique_ptr<Worker> PrimalityTaskOf<Number>::device_worker(opencl::Device& device,
                                                               const WorkerSettings& settings) const {
  const opencl::Program program = primality_program(device, settings, kWordsIn<Number>);
  constexpr uint64_t kSmallest = kPiece / kWordsIn<Number>;
  return std::make_unique<DeviceWorker>(device, settings, always({kSmallest, 8 * kSmallest}),
                                        set_up<PieceTester<Number>>(program, numbers_));
}

template class PrimalityTaskOf<uint64_t>;
template class PrimalityTaskOf<Uint128>;

}  // namespace gpuprimes
