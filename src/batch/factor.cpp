#include <bit>

#include "batch/batch.hpp"
#include "math/primality.hpp"
#include "os/system.hpp"
#include "runtime/device_worker.hpp"
#include "sieve/host/host_sieve.hpp"

namespace gpuprimes {
namespace {

constexpr const char* kKernelFile = "batch/factor.cl";
constexpr uint32_t kTrialBound = 4096;
constexpr uint64_t kSlots = 16;      // as in the kernel
constexpr uint64_t kWalkBytes = 48;  // likewise
constexpr uint64_t kLargestPiece = 1U << 19U;

// `append` adds the factors of the number at an index.
template <typename Append>
void emit_factors(Range indices, SinkOf<uint64_t> sink, const Append& append) {
  std::vector<uint64_t> items;
  os::reserve_in_huge_pages(items, 7 * width(indices));
  for (uint64_t index = indices.first; index <= indices.last; ++index) {
    append(index, items);
    items.push_back(0);
  }
  sink.emit({indices, width(indices), std::move(items)});
}

// The device names the distinct odd factors below 2^32. Dividing finds the rest, and checks these.
bool append_from_slots(uint64_t n, std::span<uint32_t> slots, std::vector<uint64_t>& factors) {
  if (n == 0) return true;
  if (slots[0] >= kSlots) return false;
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
  DeviceFactorer(opencl::Queue& queue, std::span<const uint64_t> numbers)
      : queue_(queue),
        numbers_(numbers),
        start_(queue.device(), queue.device().program(kKernelFile), "start_factoring"),
        continue_(queue.device(), queue.device().program(kKernelFile), "continue_factoring") {
    const std::vector<uint64_t> divisors = with_inverses(small_primes({3, kTrialBound}));
    queue.upload(divisors_, divisors);
    divisor_count_ = narrow(divisors.size() / 2);
  }

  void compute(Range chunk, SinkOf<uint64_t> sink) {
    for_each_piece(chunk, std::min(kLargestPiece, queue_.memory_budget() / 256), [&](Range piece) {
      const bool finished = find_factors(piece);
      const uint64_t bytes = width(piece) * kSlots * sizeof(uint32_t);
      os::reserve_in_huge_pages(slots_on_host_, width(piece) * kSlots);
      slots_on_host_.resize(width(piece) * kSlots);
      queue_.read(slots_, std::as_writable_bytes(std::span(slots_on_host_)).first(bytes));
      emit_factors(piece, sink, [&](uint64_t index, std::vector<uint64_t>& words) {
        if (!finished) {
          append_factors(numbers_[index], words);
        } else if (!append_from_slots(numbers_[index],
                                      std::span(slots_on_host_).subspan((index - piece.first) * kSlots),
                                      words)) {
          throw WrongResult::from(queue_.device().label(),
                                  "it gave a false factor of " + std::to_string(numbers_[index]));
        }
      });
    });
  }

 private:
  using Buffer = opencl::Buffer;

  uint32_t count_walks(uint64_t at_most) {
    const uint32_t count = queue_.download<uint32_t>(walk_count_, 1).front();
    if (count > at_most)
      throw WrongResult::from(queue_.device().label(), "it has more numbers to factor than it was given");
    return count;
  }

  // False if some walk is far longer than any should be. The host's method, which must end, then takes over.
  bool find_factors(Range piece) {
    constexpr uint64_t kHopelessSteps = 1U << 24U;
    constexpr uint64_t kStepsPerUnit = 1U << 23U;  // in one launch
    const uint32_t count = narrow(width(piece));
    queue_.upload(input_, numbers_.subspan(piece.first, count));
    queue_.reserve(slots_, count * kSlots * sizeof(uint32_t));
    queue_.reserve(walks_, count * kWalkBytes);
    queue_.reserve(next_walks_, count * kWalkBytes);
    queue_.zero(walk_count_, sizeof(uint32_t));
    queue_.launch(start_, queue_.grid_for(count, 128), input_, count, divisors_, divisor_count_, kTrialBound,
                  slots_, walks_, walk_count_);

    uint64_t steps_taken = 0;
    for (uint32_t walks = count_walks(count); walks != 0; walks = count_walks(walks)) {
      if (steps_taken > kHopelessSteps) return false;
      const uint64_t steps = std::clamp<uint64_t>(std::bit_floor(steps_taken / 2), 256, 16'384);
      queue_.zero(walk_count_, sizeof(uint32_t));
      for_each_piece({0, walks - 1}, kStepsPerUnit / steps * queue_.device().found().info.compute_units,
                     [&](Range some) {
                       queue_.launch(continue_, queue_.grid_for(width(some), 64), walks_, narrow(some.first),
                                     narrow(some.last + 1), narrow(steps), kTrialBound, slots_, next_walks_,
                                     walk_count_);
                     });
      std::swap(walks_, next_walks_);
      steps_taken += steps;
    }
    return true;
  }

  opencl::Queue& queue_;
  std::span<const uint64_t> numbers_;
  opencl::Kernel<Buffer, uint32_t, Buffer, uint32_t, uint32_t, Buffer, Buffer, Buffer> start_;
  opencl::Kernel<Buffer, uint32_t, uint32_t, uint32_t, uint32_t, Buffer, Buffer, Buffer> continue_;
  uint32_t divisor_count_ = 0;
  Buffer divisors_;
  Buffer input_;
  Buffer slots_;
  Buffer walks_;
  Buffer next_walks_;
  Buffer walk_count_;
  std::vector<uint32_t> slots_on_host_;
};

}  // namespace

std::unique_ptr<Worker> FactorTask::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(always({32, 16'384}), [this](Range chunk, SinkOf<Item> sink) {
    emit_factors(chunk, sink, [&](uint64_t index, std::vector<uint64_t>& items) {
      if (index % 64 == 0) sink.check_stop();
      append_factors(numbers_[index], items);
    });
  });
}

std::unique_ptr<Worker> FactorTask::device_worker(opencl::Device& device,
                                                  const WorkerSettings& settings) const {
  device.program(kKernelFile);
  constexpr opencl::ByKind<Range> kChunks{.cpu = {4096, 4096}, .gpu = {65'536, kLargestPiece}};
  const Range allowed = kChunks.on(device.traits());
  const uint64_t chunk = std::clamp(divide_up(numbers_.size(), settings.lanes), allowed.first, allowed.last);
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, always({chunk, chunk}),
                                        set_up<DeviceFactorer>(numbers_));
}

void FactorTask::append(const PartOf<Item>& part, Factorizations& result) {
  size_t factors = result.factors.size();
  size_t numbers = result.starts.size();
  // Each item is stored, and kept only if it is a factor: a branch here would be mispredicted at every
  // number.
  result.factors.resize(factors + part.payload.items.size() - part.found + 1);
  result.starts.resize(numbers + part.found);
  for (const uint64_t item : part.payload.items) {
    result.factors[factors] = item;
    result.starts[numbers] = factors;
    factors += item != 0 ? 1 : 0;
    numbers += item == 0 ? 1 : 0;
  }
  result.factors.pop_back();
}

}  // namespace gpuprimes
