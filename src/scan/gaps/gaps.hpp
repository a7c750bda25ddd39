// What the questions about gaps share. A gap belongs to the part that holds its lower prime, and workers
// look ahead for the upper one, so nothing has to be stitched across parts.
#pragma once

#include "scan/gaps.cl.hpp"
#include "scan/host_scan.hpp"
#include "scan/scan.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes {

template <typename Visit>
void for_each_gap(const Scan& scan, HostScan& primes, Range lowers, const Visit& visit) {
  const uint64_t horizon = scan.horizon(lowers.last, GAP_LIMIT);
  uint64_t previous = 0;
  const auto require_short = [&](uint64_t upper) {
    if (upper - previous >= GAP_LIMIT) require_result(false, lowers, "has a gap larger than any below 2^64");
  };
  primes.for_each({lowers.first, horizon}, [&](uint64_t prime) {
    if (previous != 0 && previous <= lowers.last) {
      require_short(prime);
      visit(Gap{previous, prime});
    }
    previous = prime;
  });
  if (previous != 0 && previous <= lowers.last) require_short(horizon);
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
