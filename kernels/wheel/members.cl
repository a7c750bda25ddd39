// Tests the candidates that sieve.cl has listed. Each member in turn takes the test to base 2, and after each
// a group closes ranks, so that no work-item waits beside a candidate that has failed. What is left may be
// very few and nearly always matches, so all their members take the rest of the test side by side.
//
// A member is terms[2 m] + terms[2 m + 1] * offset, modulo 2^128. It is odd, and at least 2048.
#include "common/launch.cl"
#include "common/narrow_bpsw.cl"
#include "common/wide_primality.cl"
#include "wheel/intervals.cl"
#include "wheel/wheel.h"

#if !defined(WIDE_FRAME) || TILE_CANDIDATES < 1 || TILE_CANDIDATES > 65536
#error \
    "the host defines WIDE_FRAME, if a member may pass 2^64, and TILE_CANDIDATES, whose indices fit 16 bits"
#endif

static inline Wide member_at(__global const Wide* terms, uint member, Wide offset) {
  const Wide first = terms[2 * member];
  const Wide step = terms[2 * member + 1];
  if (!WIDE_FRAME) return (Wide)(first.x + step.x * offset.x, 0);
  return wide_add(
      first, (Wide)(step.x * offset.x, mul_hi(step.x, offset.x) + step.x * offset.y + step.y * offset.x));
}

// With so many members nearly all candidates fail, so a word's first test is a weaker one that is quicker.
static inline bool begins_weakly(uint members) { return members >= 4; }

LIMB_HELPER bool passes_first_step(Wide n, uint members) {
  if (n.y == 0)
    return begins_weakly(members) && n.x < FIRST_CRAMPED ? passes_euler_test(n.x) : passes_base_two(n.x);
  // Fermat's test does not reach the very top, and only saves time.
  return (n.y == ULONG_MAX && n.x >= ULONG_MAX - 256) || passes_fermat_test(n);
}

// After base 2, a wide member's test has two more steps. Without a barrier between them, work-items that
// leave the first at different times run the second separately, which is four times as slow on a GPU.
#define LATER_STEPS (WIDE_FRAME ? 2 : 1)

LIMB_HELPER bool passes_later_step(uint step, Wide n, uint members) {
  if (step == 0 && n.y == 0 && begins_weakly(members) && !passes_base_two(n.x)) return false;
  if (!WIDE_FRAME) return is_prime_after_base_two(n.x);
  if (step == 0) return n.y == 0 || wide_passes_base_two(n);
  return passes_further_tests(n);
}

// A unit is a tile of one region, with up to TILE_CANDIDATES. With no `members` every candidate is a match.
// Matches are added to the totals and to any `intervals`, and listed unless there is no room at all. The
// counter of those goes on past the room.
__kernel void test_members(__global const ulong2* restrict candidates, uint capacity, uint tile_size,
                           __global const uint* restrict used_by_region,
                           __global const ulong2* restrict terms, uint members,
                           __global ulong2* restrict matches, uint room, __global uint* counters,
                           __global ulong* totals, __global const Intervals* restrict intervals,
                           __global uint* interval_counts, Slice slice, __global uint* stamp) {
  __local ushort lists[2][TILE_CANDIDATES];
  __local uint counts[2];
  __local uint refuted[TILE_CANDIDATES / 32 + 1];
  __local uint first_slot;
  __local uint group_offsets[4];
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  for (uint i = item; i < 4; i += items) group_offsets[i] = 0;
  const uint tiles = (capacity + tile_size - 1) / tile_size;  // in a region
  ulong found = 0;
  Wide offsets = (Wide)(0);
  for (uint unit = group_unit(slice); unit < slice_end(slice); unit += group_stride()) {
    const uint used = used_by_region[unit / tiles];
    const uint first = unit % tiles * tile_size;
    __global const Wide* const tile = candidates + (ulong)(unit / tiles) * capacity + first;
    if (used > capacity && item == 0) atomic_or(counters + OVERFLOW_COUNTER, 1u);
    uint count = used > capacity ? 0 : min(sub_sat(used, first), tile_size);
    for (uint i = item; i < count; i += items) lists[0][i] = (ushort)i;

    uint from = 0;
    for (uint member = 0; member < members; ++member, from = 1 - from) {
      const uint to = 1 - from;
      if (item == 0) counts[to] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint i = item; i < count; i += items) {
        const ushort index = lists[from][i];
        if (passes_first_step(member_at(terms, member, tile[index]), members))
          lists[to][atomic_inc(counts + to)] = index;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      count = counts[to];
    }

    const uint to = 1 - from;
    if (item == 0) counts[to] = 0;
    for (uint i = item; 32 * i < count; i += items) refuted[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 0; step < LATER_STEPS; ++step) {
      for (uint pair = item; pair < count * members; pair += items) {
        const uint i = pair % count;
        if (!passes_later_step(step, member_at(terms, pair / count, tile[lists[from][i]]), members))
          atomic_or(refuted + i / 32, 1u << i % 32);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint i = item; i < count; i += items) {
      if ((refuted[i / 32] >> i % 32 & 1) == 0) lists[to][atomic_inc(counts + to)] = lists[from][i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    count = counts[to];

    if (item == 0 && count != 0 && room != 0) first_slot = atomic_add(counters + LISTED_COUNTER, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    found += count;
    for (uint i = item; i < count; i += items) {
      const Wide offset = tile[lists[to][i]];
      offsets = wide_add(offsets, offset);
      if (BY_INTERVAL && intervals != 0)
        add_to_interval(intervals, interval_counts, interval_at(intervals, place_of(intervals, offset.x)),
                        offset.x, 1);
      if (room != 0 && first_slot < room && i < room - first_slot) matches[first_slot + i] = offset;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  add_to_local_total(group_offsets, offsets);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    add_to_global_total(totals + BLOCK_COUNT, (Wide)(found, 0));
    add_to_global_total(totals + BLOCK_OFFSETS, read_local_total(group_offsets));
  }
  sign_stamp(stamp);
}
