#include "sieve/device/device_trial.hpp"

#include "math/roots.hpp"
#include "os/clock.hpp"
#include "sieve/device/divisors.hpp"
#include "sieve/host/host_sieve.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kDivisionsPerUnit = uint64_t{1} << 24U;  // in one launch
constexpr uint64_t kMostDivisors = 65'536;                  // in one work-item

}  // namespace

DeviceTrial::Survivors DeviceTrial::divide(uint64_t base, Survivors survivors,
                                           std::span<const uint32_t> primes) {
  queue_.upload(divisors_, as_divisors(primes));

  const uint32_t capacity = survivors.end - survivors.first;
  opencl::Grid grid = queue_.grid_for(capacity);
  grid = {limits_.groups_or(grid.groups), limits_.local_size_or(grid.group_size)};
  queue_.reserve(next_candidates_, capacity);
  queue_.zero(found_, 1);
  if (!survivors.from_wheel && capacity < 64 * queue_.device().compute_units()) {
    queue_.launch({capacity, grid.group_size}, kernels::trial_divide_together{.base = base,
                                                                              .candidates = candidates_,
                                                                              .divisors = divisors_,
                                                                              .divisor_count = primes.size(),
                                                                              .survivors = next_candidates_,
                                                                              .found = found_});
  } else {
    queue_.launch(grid, kernels::trial_divide{.base = base,
                                              .from_wheel = survivors.from_wheel,
                                              .candidates = candidates_,
                                              .first_candidate = survivors.first,
                                              .end_candidate = survivors.end,
                                              .divisors = divisors_,
                                              .divisor_count = primes.size(),
                                              .survivors = next_candidates_,
                                              .capacity = capacity,
                                              .found = found_});
  }
  const uint32_t found = queue_.download(found_, 1).front();
  if (found > capacity)
    throw WrongResult::from(queue_.device().label(), "it found more primes than there were candidates");
  std::swap(candidates_, next_candidates_);
  return {false, 0, found};
}

void DeviceTrial::fill(PrimeBitmap& bitmap, Range range, const StopCheck& /*check_stop*/) {
  bitmap.cover(range);
  std::memset(bitmap.bytes(), 0, bitmap.size());
  const uint64_t base = bitmap.base();
  ASSERT(range.last - base <= kMax32);
  Survivors survivors{true, narrow(candidates_below(std::max<uint64_t>(range.first, 2) - base)),
                      narrow(candidates_through(range.last - base))};
  if (survivors.first >= survivors.end) return;

  const uint64_t divisions = kDivisionsPerUnit * queue_.device().compute_units();
  // At least one divisor, so that there is at least one pass.
  for_each_prime_block(
      {7, std::max<uint64_t>(square_root(range.last), 7)}, [&](std::span<const uint32_t> primes) {
        while (!primes.empty() && survivors.first != survivors.end) {
          const size_t count = std::min<uint64_t>(
              {primes.size(), divisions / (survivors.end - survivors.first) + 1, kMostDivisors});
          survivors = divide(base, survivors, primes.first(count));
          primes = primes.subspan(count);
        }
        return survivors.first != survivors.end;
      });

  const std::vector<uint32_t> offsets = queue_.download(candidates_, survivors.end);
  const Stopwatch sorting;
  for (const uint32_t offset : offsets) {
    const uint64_t n = base + offset;
    if (n < range.first || n > range.last || kWheelBit[n % kWheel] == 0 || bitmap.contains(n)) {
      throw WrongResult::from(queue_.device().label(),
                              "it found a number twice, or one that was no candidate");
    }
    bitmap.insert(n);
  }
  queue_.usage().sort_seconds += sorting.seconds();
}

}  // namespace gpuprimes
