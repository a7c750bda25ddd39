// Primes with few hits in a segment: one work-item takes each. Neighbours have nearly equal work.
#pragma once
#include "common/local_helper.cl"
#include "sieve/segment.cl"
#include "sieve/sieving_primes.cl"

LOCAL_HELPER void mark_by_item(Segment segment, __global const SievingPrime* primes, uint first, uint end,
                               ulong low) {
#pragma unroll 1
  for (uint i = first + (uint)get_local_id(0); i < end; i += GROUP_SIZE) {
    const SievingPrime entry = primes[i];
    const uint p = entry.prime;
    uint position = position_of(segment, first_hit(low, entry));
#pragma unroll 1
    for (; position + p < end_position(segment); position += 2 * p) {
      mark(segment, position);
      mark(segment, position + p);
    }
    if (position < end_position(segment)) mark(segment, position);
  }
}

// For primes above the segment's length, which hit once at most. Four at a time hide the table's latency.
// A GPU waits for the table and a CPU for arithmetic, so each reads its own form. All are below `low`.
LOCAL_HELPER void mark_once(Segment segment, __global const SievingPrime* primes,
                            __global const BriefPrime* brief_primes, uint first, uint end, ulong low) {
  for (uint i = first + (uint)get_local_id(0); i < end; i += 4 * GROUP_SIZE) {
    uint positions[4];
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      // Past the end, the last prime is marked again, which does no harm.
      const uint index = min(i + j * GROUP_SIZE, end - 1);
      positions[j] = position_of(segment, GROUP_SIZE == 1 ? first_hit(low, primes[index])
                                                          : first_hit_of_brief(low, brief_primes[index]));
    }
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      if (positions[j] < end_position(segment)) mark(segment, positions[j]);
    }
  }
}
