// What the questions about gaps share. A gap belongs to the part that holds its lower prime, and workers
// look ahead for the upper one, so nothing has to be stitched across parts.
#pragma once

#include "scan/gaps.cl.hpp"
#include "scan/host_scan.hpp"
#include "scan/scan.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes {

/// Visits runs of consecutive primes, in which each gap that starts among `lowers` occurs once.
template <typename Visit>
void for_each_run(const Scan& scan, HostScan& primes, Range lowers, const Visit& visit) {
  static_assert(std::has_single_bit(GAP_LIMIT));
  const auto require_short = [&](std::span<const uint64_t> run) {
    uint64_t bits_of_sizes = 0;
    for (size_t i = 1; i < run.size(); ++i) bits_of_sizes |= run[i] - run[i - 1];
    require_result(bits_of_sizes < GAP_LIMIT, lowers, "has a gap larger than any below 2^64");
  };
  const auto visit_wanted = [&](std::span<const uint64_t> run) {
    const std::span<const uint64_t> wanted(run.begin(),
                                           std::upper_bound(run.begin(), run.end() - 1, lowers.last) + 1);
    require_short(wanted);
    visit(wanted);
  };
  const uint64_t horizon = scan.horizon(lowers.last, GAP_LIMIT);
  uint64_t previous = 0;
  primes.for_each_block({lowers.first, horizon}, [&](std::span<const uint64_t> block) {
    if (previous != 0) visit_wanted(std::array{previous, block.front()});
    visit_wanted(block);
    previous = block.back();
  });
  if (previous != 0 && previous <= lowers.last) require_short(std::array{previous, horizon});
}

/// Visits each stretch of lower primes with a window that also holds their upper ones.
template <typename Visit>
void for_each_gap_window(const Scan& scan, DeviceSieve& sieve, Range starts, const Visit& visit) {
  walk(starts, [&](Range rest) {
    const Range lowers = prefix(rest, sieve.window_span(rest.first));
    visit(sieve.window({lowers.first, scan.horizon(lowers.last, GAP_LIMIT)}), lowers);
    return lowers.last;
  });
}

/// One group for each tile.
inline opencl::Work work_for_lowers(const Planes& window, Range lowers) {
  const uint64_t rows = (lowers.last - window.base) / ROW_SPAN - (lowers.first - window.base) / ROW_SPAN + 1;
  return for_tiles(divide_up(rows, OWNED_ROWS), 2e5);
}

}  // namespace gpuprimes
