// Gaps between the primes in a window of wheel-30 planes. Positions are offsets from the window's base.
//
// A gap belongs to its lower prime, which must lie below `end_offset`. The window reaches at least
// GAP_LIMIT further, or to the end of the whole range. A group takes a tile.
#include "common/launch.cl"
#include "common/local_helper.cl"
#include "scan/gaps.h"
#include "sieve/tile.cl"

#define OWNED_STRIPS (OWNED_ROWS * STRIPS_PER_ROW)

// Walks over the gaps whose lower prime lies in one strip of a tile. Their number is found first, so that
// the walk itself needs no bounds and neighbouring work-items stay in step.
typedef struct {
  __local const uint* words;
  uint half_start;  // of the strip
  uint word;
  uint bits;
  uint gaps_left;
  uint half_lower;  // half a position, rounded down, which makes a difference a bin
  uint half_upper;
} GapWalk;

// Another prime must follow.
LOCAL_HELPER void step_walk(GapWalk* walk) {
  while (walk->bits == 0) walk->bits = walk->words[tile_slot(++walk->word)];
  walk->half_lower = walk->half_upper;
  walk->half_upper =
      walk->half_start + walk->word * (WORD_SPAN / 2) + wheel_half_candidate(take_lowest_place(&walk->bits));
}

// `last_offset` is the window's last number. Only near it may a prime lack a successor.
LOCAL_HELPER void start_walk(GapWalk* walk, __local const uint* tile, uint first_row, uint strip,
                             uint end_offset, uint last_offset, __global uint* stamp) {
  __local const uint* words = tile + tile_slot(strip * STRIP_WORDS);
  const uint start = first_row * ROW_SPAN + strip * STRIP_WORDS * WORD_SPAN;
  const uint span = min(sub_sat(end_offset, start), STRIP_WORDS * WORD_SPAN);
  uint lowers = 0;
  uint word = 0;
  for (; word < span / WORD_SPAN; ++word) lowers += popcount(words[word]);

  bool has_successor = false;
  for (; !has_successor && word * WORD_SPAN < span + GAP_LIMIT; ++word) {
    for (uint bits = words[tile_slot(word)]; bits != 0 && !has_successor;) {
      has_successor = word * WORD_SPAN + take_lowest(&bits) >= span;
      lowers += !has_successor;
    }
  }
  if (lowers != 0 && !has_successor && last_offset >= start + span + GAP_LIMIT) report_fault(stamp);

  const GapWalk start_of_strip = {words, start / 2, 0, words[0], has_successor ? lowers : sub_sat(lowers, 1u),
                                  0,     0};
  *walk = start_of_strip;
  if (lowers != 0) step_walk(walk);
}

// First positions are right only from `first_new_bin` on: the host has those of the commoner gaps.
__kernel void count_gaps(__global const uint4* restrict planes, uint rows, uint end_offset, uint last_offset,
                         __global GapSummary* summaries, uint summary_index, uint first_new_bin, Slice slice,
                         __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local uint counts[GAP_BINS];
  __local uint firsts[GAP_BINS];
  __local uint group_sum;
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  for (uint bin = item; bin < GAP_BINS; bin += items) counts[bin] = firsts[bin] = 0;
  if (item == 0) group_sum = 0;

  uint sum = 0;
  const uint row = group_unit(slice) * OWNED_ROWS;
  load_tile(tile, planes, rows, row);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint strip = item; strip < OWNED_STRIPS; strip += items) {
    GapWalk start;
    start_walk(&start, tile, row, strip, end_offset, last_offset, stamp);
    uint largest_bin = 0;
    uint half_sum = 0;
    for (GapWalk walk = start; walk.gaps_left != 0; --walk.gaps_left) {
      step_walk(&walk);
      atomic_inc(&counts[(walk.half_upper - walk.half_lower) % GAP_BINS]);
      largest_bin = max(largest_bin, walk.half_upper - walk.half_lower);
      half_sum += walk.half_lower;
    }
    sum += 2 * half_sum + start.gaps_left;
    if (largest_bin >= GAP_BINS) report_fault(stamp);
    // New sizes are rare, so walking again for them is cheaper than looking out for them.
    for (GapWalk walk = start; largest_bin >= first_new_bin && walk.gaps_left != 0; --walk.gaps_left) {
      step_walk(&walk);
      atomic_max(&firsts[(walk.half_upper - walk.half_lower) % GAP_BINS], ~(2 * walk.half_lower + 1));
    }
  }
  atomic_add(&group_sum, sum);
  barrier(CLK_LOCAL_MEM_FENCE);

  __global GapSummary* summary = summaries + summary_index;
  for (uint bin = item; bin < GAP_BINS; bin += items) {
    if (counts[bin] == 0) continue;
    atomic_add(&summary->counts[bin], counts[bin]);
    atomic_max(&summary->complemented_firsts[bin], firsts[bin]);
  }
  if (item == 0) atomic_add(&summary->sum_of_offsets, group_sum);
  sign_stamp(stamp);
}

// Appends each gap of at least `smallest` whose lower prime is at `first_offset` or
// later, in any order. `found` counts on past `capacity`, so that the host sees an overflow.
__kernel void find_gaps(__global const uint4* restrict planes, uint rows, uint first_offset, uint end_offset,
                        uint last_offset, uint smallest, __global GapOffsets* restrict gaps, uint capacity,
                        __global uint* found, Slice slice, __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  const uint row = first_offset / ROW_SPAN + group_unit(slice) * OWNED_ROWS;
  load_tile(tile, planes, rows, row);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint strip = (uint)get_local_id(0); strip < OWNED_STRIPS; strip += (uint)get_local_size(0)) {
    GapWalk walk;
    for (start_walk(&walk, tile, row, strip, end_offset, last_offset, stamp); walk.gaps_left != 0;
         --walk.gaps_left) {
      step_walk(&walk);
      const GapOffsets gap = {2 * walk.half_lower + 1, 2 * walk.half_upper + 1};
      if (gap.upper - gap.lower < smallest || gap.lower < first_offset) continue;
      const uint slot = atomic_inc(found);
      if (slot < capacity) gaps[slot] = gap;
    }
  }
  sign_stamp(stamp);
}
