#include "sieve/device/large_primes.hpp"

#include <utility>

#include "math/roots.hpp"
#include "sieve/device/sizes.hpp"

namespace gpuprimes {

LargePrimes::LargePrimes(opencl::Queue& queue, SegmentSieve& sieve, uint64_t above, uint64_t expected_root,
                         uint64_t most_bytes)
    : queue_(queue),
      sieve_(sieve),
      above_(above),
      expected_root_(expected_root),
      slice_span_(most_bytes / kWovenRowBytes * 15 / 16 * kRowSpan),
      every_prime_(queue, kWheel, {}),
      cross_off_(queue.device(), queue.device().program("sieve/large_primes.cl"), "cross_off_large") {}

void LargePrimes::make_primes(Range range) {
  if (primes_.range.first == range.first && primes_.range.last >= range.last) return;
  // Later windows need a few more, so make those now.
  const uint64_t ahead = std::max(range.last, std::min(range.last + range.last / 4, expected_root_));
  Buffer words = std::exchange(primes_, {}).words;
  Planes planes = sieve_.lay_out(prefix({range.first, ahead}, slice_span_), every_prime_);
  queue_.reserve(words, planes.bytes());
  planes.words = words;
  sieve_.run(planes, every_prime_, kMax32);
  queue_.confirm_launches();
  primes_ = planes;
}

void LargePrimes::cross_off(const Planes& window, const PlaneTable& table, const Selection& selection) {
  const uint64_t root = square_root(window.range.last + table.reach);
  for_each_piece({above_ + 1, root}, slice_span_, [&](Range slice) {
    make_primes(slice);
    for (size_t pattern = 0; pattern < selection.patterns.size(); ++pattern) {
      uint32_t residues = 0;
      for (const uint32_t entry : table.entries) {
        if (entry != 0 && entry >> 16U == pattern) residues |= 1U << (entry & 0xffffU);
      }
      for (const uint32_t offset : selection.patterns[pattern])
        cross_off_member(window, offset, residues, slice.last);
    }
  });
}

void LargePrimes::cross_off_member(const Planes& window, uint64_t member_offset, uint32_t residues,
                                   uint64_t largest_prime) {
  constexpr uint64_t kQuadsPerRow = 64;
  constexpr uint64_t kSkippedPrimes = uint64_t{7} * 11 * 13 * 17 * 19;
  const opencl::Device& device = queue_.device();
  const SieveSizes& sizes = sieve_sizes(device);
  const uint64_t group_size = std::min(sizes.large_group_size, device.largest_group());
  const uint64_t rows = (largest_prime - primes_.base) / kRowSpan + 1;
  // With few primes, smaller shares are needed to fill a GPU.
  const bool one_word = rows * kQuadsPerRow < device.compute_units() * sizes.large_items_to_fill_unit;
  const uint64_t span = window.range.last - window.base + 1;
  const uint64_t strands = sizes.large_always_interleaved || largest_prime > 2 * span ? 16 : 1;
  const uint64_t groups = divide_up(rows * kQuadsPerRow * (one_word ? 4 : 1), strands * group_size) * strands;
  const uint64_t groups_per_launch = device.compute_units() * sizes.large_groups_per_unit;
  const uint64_t low = window.base + member_offset;
  for_each_piece({0, groups - 1}, groups_per_launch, [&](Range launch) {
    queue_.launch(cross_off_, {width(launch), group_size}, primes_.words, narrow(primes_.base),
                  primes_.rows(), one_word ? 1 : 0, narrow(largest_prime), narrow(launch.first),
                  narrow(groups), narrow(strands), low, narrow(span), narrow(low % kSkippedPrimes), residues,
                  window.words, window.rows());
  });
}

}  // namespace gpuprimes
