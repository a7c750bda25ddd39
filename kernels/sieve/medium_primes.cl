// Primes with few hits in a segment: one work-item takes each. Neighbours have nearly equal work.
#pragma once
#include "common/local_helper.cl"
#include "sieve/segment.cl"
#include "sieve/sieving_primes.cl"

LOCAL_HELPER void mark_by_item(Segment segment, PrimeTable primes, uint first, uint end, ulong low) {
#pragma unroll 1
  for (uint i = first + (uint)get_local_id(0); i < end; i += GROUP_SIZE) {
    const uint p = primes.entries[i].prime;
    uint position = position_of(segment, first_hit(low, primes, i));
#pragma unroll 1
    for (; position + p < end_position(segment); position += 2 * p) {
      mark(segment, position);
      mark(segment, position + p);
    }
    if (position < end_position(segment)) mark(segment, position);
  }
}

// For primes above the segment's length, which hit once at most. Four at a time hide the table's latency.
LOCAL_HELPER void mark_once(Segment segment, PrimeTable primes, uint first, uint end, ulong low) {
  for (uint i = first + (uint)get_local_id(0); i < end; i += 4 * GROUP_SIZE) {
    uint positions[4];
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      // Past the end, the last prime is marked again, which does no harm.
      positions[j] = position_of(segment, first_hit(low, primes, min(i + j * GROUP_SIZE, end - 1)));
    }
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      if (positions[j] < end_position(segment)) mark(segment, positions[j]);
    }
  }
}

// A CPU waits for arithmetic instead of for the table, and with wheel 30 the quotients are seldom small
// enough.
static inline bool floats_suit(__global const uint4* primes, uint first, uint end, ulong low) {
  if (GROUP_SIZE == 1) return false;
  if (WHEEL == 30) return false;
  return first < end && low >= SIEVING_PRIME_LIMIT && low / WHEEL / MOST_FLOAT_TURNS < primes[first / 4].x;
}

// As mark_once, from 6 bytes of table for each prime instead of 16, since a GPU waits for nothing else here.
// It takes whole fours, and marking by a few primes too many does no harm as long as they are below `low`.
LOCAL_HELPER void mark_once_by_floats(Segment segment, __global const uint4* primes,
                                      __global const ushort4* wheel_inverses, uint first, uint end,
                                      ulong low) {
#pragma unroll 2
  for (uint i = first / 4 + (uint)get_local_id(0); i < (end + 3) / 4; i += GROUP_SIZE) {
    uint four_primes[4];
    uint inverses[4];
    vstore4(primes[i], 0, four_primes);
    vstore4(convert_uint4(wheel_inverses[i]), 0, inverses);
#pragma unroll
    for (uint j = 0; j < 4; ++j) {
      const uint k = as_uint(nearest_hit(low, four_primes[j], inverses[j]));
      const uint position = position_of(segment, min(k, k + four_primes[j]));
      if (position < end_position(segment)) mark(segment, position);
    }
  }
}
