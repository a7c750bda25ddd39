#include <bit>

#include "batch/batch.hpp"
#include "batch/factor.cl.hpp"
#include "batch/sample.hpp"
#include "math/montgomery.hpp"
#include "math/primality.hpp"
#include "os/machine.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/first_use.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes {
namespace {

constexpr uint32_t kTrialBound = 4096;
constexpr uint64_t kLargestPiece = 1U << 19U;
constexpr uint64_t kVerifiedPart = 1U << 14U;
static_assert(kLargestPiece * FACTOR_SLOTS <= kMax32);

// `append` adds the factors of the number at an index.
template <typename Append>
void emit_factors(Range indices, bool verified, SinkOf<uint64_t> sink, const Append& append) {
  for_each_piece(indices, verified ? kVerifiedPart : kMax64, [&](Range part) {
    const uint64_t count = width(part);
    std::vector<uint64_t> items;
    os::reserve_in_huge_pages(items, 7 * count);
    items.resize(count);
    for (uint64_t i = 0; i < count; ++i) {
      append(part.first + i, items);
      items[i] = items.size() - count;
    }
    sink.emit({part, count, std::move(items)});
  });
}

// The device names the distinct odd factors below 2^32. Dividing finds the rest, and checks these.
bool append_from_slots(uint64_t n, std::span<uint32_t> slots, std::vector<uint64_t>& factors) {
  if (n == 0) return true;
  if (slots[0] >= FACTOR_SLOTS) return false;
  for (; n % 2 == 0; n /= 2) factors.push_back(2);
  const std::span<uint32_t> primes = slots.subspan(1, slots[0]);
  std::sort(primes.begin(), primes.end());
  const std::ptrdiff_t twos_end = std::ssize(factors);
  for (const uint64_t prime : primes) {
    if (prime < 3 || n % prime != 0) return false;
    for (; n % prime == 0; n /= prime) factors.push_back(prime);
  }
  if (n != 1) factors.insert(std::upper_bound(factors.begin() + twos_end, factors.end(), n), n);
  return true;
}

class DeviceFactorer {
 public:
  DeviceFactorer(opencl::Queue& queue, std::span<const uint64_t> numbers, bool verified)
      : queue_(queue), numbers_(numbers), verified_(verified), primes_(small_primes({3, kTrialBound})) {
    std::vector<Divisor> divisors;
    for (const uint64_t prime : primes_) divisors.push_back({prime, inverse_mod_word(prime)});
    queue.upload(divisors_, divisors);
  }

  void compute(Range chunk, SinkOf<uint64_t> sink) {
    const uint64_t most = std::min(kLargestPiece, queue_.memory_budget() / 256);
    for_each_piece(chunk, most - most % kVerifiedPart, [&](Range piece) {
      const bool finished = find_factors(piece);
      os::reserve_in_huge_pages(slots_on_host_, width(piece) * FACTOR_SLOTS);
      slots_on_host_.resize(width(piece) * FACTOR_SLOTS);
      queue_.read(slots_, slots_on_host_);
      emit_factors(piece, verified_, sink, [&](uint64_t index, std::vector<uint64_t>& words) {
        if (!finished) {
          append_factors(numbers_[index], words);
        } else if (!append_from_slots(numbers_[index],
                                      std::span(slots_on_host_).subspan((index - piece.first) * FACTOR_SLOTS),
                                      words)) {
          throw WrongResult::from(queue_.device().label(),
                                  "it gave a false factor of " + std::to_string(numbers_[index]));
        }
      });
    });
  }

 private:
  uint32_t count_walks(uint64_t at_most) {
    const uint32_t count = queue_.download(walk_count_, 1).front();
    if (count > at_most)
      throw WrongResult::from(queue_.device().label(), "it has more numbers to factor than it was given");
    return count;
  }

  // False if some walk is far longer than any should be. The host's method, which must end, then takes over.
  bool find_factors(Range piece) {
    constexpr uint64_t kHopelessSteps = 1U << 24U;
    const uint32_t count = narrow(width(piece));
    queue_.upload(input_, numbers_.subspan(piece.first, count));
    queue_.reserve(slots_, count * FACTOR_SLOTS);
    queue_.reserve(walks_, count);
    queue_.reserve(next_walks_, count);
    queue_.zero(walk_count_, 1);
    const kernels::start_factoring start{.numbers = input_,
                                         .divisors = divisors_,
                                         .divisor_count = primes_.size(),
                                         .bound = kTrialBound,
                                         .slots = slots_,
                                         .walks = walks_,
                                         .walk_count = walk_count_};
    opencl::Work starting = opencl::for_items(count, 1500, 128);
    starting.surprise = 4;  // if every number has a large prime factor
    queue_.launch(starting, start);

    uint64_t steps_taken = 0;
    for (uint32_t walks = count_walks(count); walks != 0; walks = count_walks(walks)) {
      if (steps_taken > kHopelessSteps) return false;
      const uint64_t steps =
          std::clamp<uint64_t>(std::bit_floor(steps_taken / 2), 2 * STEPS_PER_GCD, 128 * STEPS_PER_GCD);
      queue_.zero(walk_count_, 1);
      queue_.launch(opencl::for_items(walks, 10 * static_cast<double>(steps), 64),
                    kernels::continue_factoring{.walks = walks_,
                                                .steps = steps,
                                                .bound = kTrialBound,
                                                .slots = slots_,
                                                .unfinished = next_walks_,
                                                .unfinished_count = walk_count_});
      std::swap(walks_, next_walks_);
      steps_taken += steps;
    }
    return true;
  }

  opencl::Queue& queue_;
  std::span<const uint64_t> numbers_;
  bool verified_;
  std::vector<uint32_t> primes_;
  opencl::Buffer<Divisor> divisors_;
  opencl::Buffer<uint64_t> input_;
  opencl::Buffer<uint32_t> slots_;
  opencl::Buffer<Walk> walks_;
  opencl::Buffer<Walk> next_walks_;
  opencl::Buffer<uint32_t> walk_count_;
  std::vector<uint32_t> slots_on_host_;
};

}  // namespace

std::unique_ptr<Worker> FactorTask::host_worker(const WorkerSettings& settings) const {
  return std::make_unique<HostWorker>(
      always({32, 16'384}), [this, verified = settings.verified](Range chunk, SinkOf<Item> sink) {
        emit_factors(chunk, verified, sink, [&](uint64_t index, std::vector<uint64_t>& items) {
          if (index % 64 == 0) sink.check_stop();
          append_factors(numbers_[index], items);
        });
      });
}

std::unique_ptr<Worker> FactorTask::device_worker(opencl::Device& device,
                                                  const WorkerSettings& settings) const {
  device.program(kernels::start_factoring::kFile, [&](const opencl::Program& /*program*/) {
    const std::vector<uint64_t> sample = odd_numbers_of_every_length(64);
    require_agreement(FactorTask(sample), device, sample_settings(settings, Algorithm::test));
    return true;
  });
  constexpr opencl::ByKind<Range> kChunks{.cpu = {4096, 4096}, .gpu = {65'536, kLargestPiece}};
  const Range allowed = kChunks.on(device.traits());
  const uint64_t chunk = std::clamp(divide_up(numbers_.size(), settings.lanes), allowed.first, allowed.last);
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, always({chunk, chunk}),
                                        set_up<DeviceFactorer>(numbers_, settings.verified));
}

void FactorTask::append(const PartOf<Item>& part, Factorizations& result) {
  const std::span<const uint64_t> factors = part.payload.items.subspan(part.found);
  for (const uint64_t end : part.payload.items.first(part.found))
    result.starts.push_back(result.factors.size() + end);
  result.factors.insert(result.factors.end(), factors.begin(), factors.end());
}

}  // namespace gpuprimes
