// What the questions about gaps share. A gap belongs to the part that holds its lower prime, and workers
// look ahead for the upper one, so nothing has to be stitched across parts.
#pragma once

#include "scan/gaps.cl.hpp"
#include "scan/host_scan.hpp"
#include "scan/scan.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes {

/// Finds the gap after `lower`, which a sieve reported as having no prime within LONG_GAP above it. Empty if
/// the gap leaves the scan's range. Throws WrongResult if the sieve missed a prime.
inline std::optional<Gap> long_gap_after(const Scan& scan, uint64_t lower) {
  if (lower >= scan.range.last) return std::nullopt;
  const std::optional<uint64_t> upper = scan.selection.frame.first_prime_in({lower + 1, scan.range.last});
  if (!upper) return std::nullopt;
  require_result(*upper - lower >= LONG_GAP, {lower, *upper}, "lacks its last prime");
  return Gap{lower, *upper};
}

/// Below 2^128, eight gaps together are hardly ever as long as a long one.
inline bool may_have_long_gap(std::span<const uint64_t> primes) {
  static_assert(std::has_single_bit(LONG_GAP));
  size_t place = 0;
  uint64_t bits_of_sizes = 0;
  for (; place + 8 < primes.size(); place += 8) bits_of_sizes |= primes[place + 8] - primes[place];
  return (bits_of_sizes | (primes.back() - primes[place])) >= LONG_GAP;
}

/// Visits each gap that starts among `lowers` once, in order: the long ones alone, and the others in runs of
/// consecutive primes.
template <typename VisitRun, typename VisitLong>
void for_each_run(const Scan& scan, HostScan& primes, Range lowers, const VisitRun& visit_run,
                  const VisitLong& visit_long) {
  const auto finish_long = [&](uint64_t lower) {
    if (const std::optional<Gap> gap = long_gap_after(scan, lower)) visit_long(*gap);
  };
  const auto visit_wanted = [&](std::span<const uint64_t> run) {
    run = {run.begin(), std::upper_bound(run.begin(), run.end() - 1, lowers.last) + 1};
    if (!may_have_long_gap(run)) return visit_run(run);
    for (size_t i = 1; i < run.size(); ++i)
      run[i] - run[i - 1] < LONG_GAP ? visit_run(run.subspan(i - 1, 2)) : finish_long(run[i - 1]);
  };
  uint64_t previous = 0;
  primes.for_each_block({lowers.first, scan.horizon(lowers.last, LONG_GAP)},
                        [&](std::span<const uint64_t> block) {
                          if (previous != 0) visit_wanted(std::array{previous, block.front()});
                          visit_wanted(block);
                          previous = block.back();
                        });
  if (previous != 0 && previous <= lowers.last) finish_long(previous);
}

/// Visits each range of lower primes with a window that also holds their upper ones.
template <typename Visit>
void for_each_gap_window(const Scan& scan, DeviceSieve& sieve, Range starts, const Visit& visit) {
  walk(starts, [&](Range rest) {
    const Range lowers = prefix(rest, sieve.window_span(rest.first));
    visit(sieve.window({lowers.first, scan.horizon(lowers.last, LONG_GAP)}), lowers);
    return lowers.last;
  });
}

/// One group for each tile.
inline opencl::Work work_for_lowers(const Planes& window, Range lowers) {
  const uint64_t rows = (lowers.last - window.base) / ROW_SPAN - (lowers.first - window.base) / ROW_SPAN + 1;
  return for_tiles(divide_up(rows, OWNED_ROWS), 2e5);
}

}  // namespace gpuprimes
