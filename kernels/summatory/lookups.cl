// The terms that look their leaves up in a table of primes: A + C and B.
// `totals` holds two 128-bit numbers, the leaves' sum and their weight. Only the low halves matter.
#include "common/division.cl"
#include "common/launch.cl"
#include "sieve/tile.cl"
#include "summatory/cofactors.cl"
#include "summatory/group_sum.cl"
#include "summatory/leaves.h"
#include "summatory/pi_table.cl"

#define TILE_WORDS (TILE_STRIPS * STRIP_WORDS)

// One group to a tile. starts[t] primes of the window come before tile t.
__kernel void build_pi_table(__global const uint4* restrict planes, uint rows, uint tiles,
                             __global const uint* restrict starts, __global PiWord* restrict table,
                             Slice slice, __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local ushort in_strip_before[TILE_WORDS + 2 * TILE_STRIPS];  // padded, as the tile is
  __local uint strip_counts[TILE_STRIPS];
  __local uint strip_starts[TILE_STRIPS];
  const uint index = group_unit(slice);
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  load_tile(tile, planes, rows, index * TILE_ROWS);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint strip = item; strip < TILE_STRIPS; strip += items) {
    uint count = 0;
    for (uint word = strip * STRIP_WORDS; word < (strip + 1) * STRIP_WORDS; ++word) {
      in_strip_before[word + 2 * strip] = (ushort)count;
      count += popcount(tile[tile_slot(word)]);
    }
    strip_counts[strip] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint strip = item; strip < TILE_STRIPS; strip += items) {
    uint count = starts[index];
    for (uint earlier = 0; earlier < strip; ++earlier) count += strip_counts[earlier];
    strip_starts[strip] = count;
    if (strip == TILE_STRIPS - 1 && count + strip_counts[strip] != starts[index + 1]) report_fault(stamp);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint word = item; word < TILE_WORDS; word += items) {
    const uint strip = word / STRIP_WORDS;
    const PiWord entry = {strip_starts[strip] + in_strip_before[word + 2 * strip], tile[tile_slot(word)]};
    table[index * TILE_WORDS + word] = entry;
  }
  // Counting through the last number looks at the word after it.
  if (item == 0 && index + 1 == tiles) {
    const PiWord after = {starts[index + 1], 0};
    table[(index + 1) * TILE_WORDS] = after;
  }
  sign_stamp(stamp);
}

// A + C. The groups take turns at the sets of leaves, all of which lie within `last_offset` of the base.
__kernel void add_easy_leaves(__global const EasyLeaves* restrict sets, __global const uint* restrict primes,
                              __global const ushort* restrict factors, __global const PiWord* restrict table,
                              uint base, uint last_offset, __global ulong* totals, Slice slice,
                              __global uint* stamp) {
  __local uint scratch[8];
  ulong sum = 0;
  ulong weight = 0;
  uint farthest = 0;
  for (uint turn = group_unit(slice); turn < slice_end(slice); turn += group_stride()) {
    const EasyLeaves set = sets[turn];
    long set_sum = 0;
    int set_weight = 0;
    for (uint i = set.cofactors.begin + (uint)get_local_id(0); i < set.cofactors.end;
         i += (uint)get_local_size(0)) {
      const Cofactor leaf = cofactor_at(i, set.cofactors.threshold, primes, factors);
      if (leaf.minus_mu == 0) continue;
      const uint offset = (uint)divide(set.x_over_p, leaf.m).quotient - base;
      farthest = max(farthest, offset);
      set_sum += leaf.minus_mu * (int)primes_through(table, min(offset, last_offset));
      set_weight += leaf.minus_mu;
    }
    sum += set.scale * ((ulong)set_sum - (ulong)(long)set_weight * set.lowered_by);
    weight += set.scale * (ulong)(long)set_weight;
  }
  if (farthest > last_offset) report_fault(stamp);
  add_group_sum(totals, scratch, sum);
  add_group_sum(totals + 2, scratch + 4, weight);
  sign_stamp(stamp);
}

// B. `primes` are the eight planes of a window of p, and each x / p lies within `last_offset` of the base.
__kernel void add_b_leaves(ulong x, __global const uint* restrict primes, uint primes_base, uint rows,
                           __global const PiWord* restrict table, ulong base, uint last_offset,
                           __global ulong* totals, Slice slice, __global uint* stamp) {
  __local uint scratch[8];
  ulong sum = 0;
  uint leaves = 0;
  // A unit is a word. They go by row after row, so that neighbouring work-items look up neighbouring numbers.
  for (uint job = item_unit(slice); job < slice_end(slice); job += item_stride()) {
    const uint plane = job / ROW_WORDS % 8;
    const uint word = job / (8 * ROW_WORDS) * ROW_WORDS + job % ROW_WORDS;
    for (uint bits = primes[plane * rows * ROW_WORDS + word]; bits != 0; ++leaves) {
      const uint p =
          primes_base + wheel_residue(plane) + 30 * (first_bit_of(word) + ROW_WORDS * take_bit(&bits));
      const ulong offset = divide(x, p).quotient - base;
      if (offset <= last_offset) {
        sum += primes_through(table, (uint)offset);
      } else {
        report_fault(stamp);
      }
    }
  }
  add_group_sum(totals, scratch, sum);
  add_group_sum(totals + 2, scratch + 4, leaves);
  sign_stamp(stamp);
}
