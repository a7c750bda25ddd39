// Gaps between the primes in a window of wheel-30 planes. Positions are offsets from the window's base.
//
// A gap belongs to its lower prime, which must lie below `end_offset`. The window reaches at least
// GAP_LIMIT further, or to the end of the whole range. Tiles overlap by a row for the same reason.
// No gap below 2^64 comes near GAP_LIMIT, so one that does is reported as a fault.
#include "common/stamp.cl"
#include "reduce/tile.cl"

#define GAP_LIMIT 2048u
#define GAP_BINS (GAP_LIMIT / 2)
#define OWNED_ROWS (TILE_ROWS - 1)
#define OWNED_RUNS (OWNED_ROWS * RUNS_PER_ROW)

// Walks over the gaps whose lower prime lies in one run of a tile.
typedef struct {
  __local const uint* next_word;
  uint words_to_pad;  // until the spare word after a run
  uint word_start;
  uint bits;
  uint lower_end;
  uint search_end;
  uint lower;
  uint upper;
} GapWalk;

static inline bool find_upper(GapWalk* walk) {
  while (walk->bits == 0) {
    walk->word_start += WORD_SPAN;
    if (walk->word_start >= walk->search_end) return false;
    walk->bits = *walk->next_word++;
    if (--walk->words_to_pad == 0) ++walk->next_word;
  }
  walk->upper = walk->word_start + take_lowest(&walk->bits);
  return true;
}

static inline GapWalk start_walk(__local const uint* tile, uint first_row, uint run, uint end_offset) {
  const uint start = first_row * ROW_SPAN + run * RUN_WORDS * WORD_SPAN;
  const uint lower_end = min(start + RUN_WORDS * WORD_SPAN, end_offset);
  __local const uint* words = tile + tile_slot(run * RUN_WORDS);
  GapWalk walk = {words + 1, RUN_WORDS - 1, start, words[0], lower_end, lower_end + GAP_LIMIT, 0, 0};
  if (!find_upper(&walk)) walk.upper = UINT_MAX;
  return walk;
}

// `last_offset` is the window's last number. Only near it may a prime lack a successor.
static inline bool next_gap(GapWalk* walk, uint last_offset, __global uint* stamp) {
  walk->lower = walk->upper;
  if (walk->lower >= walk->lower_end) return false;
  const bool found = find_upper(walk);
  if ((found ? walk->upper : last_offset) - walk->lower < GAP_LIMIT) return found;
  report_fault(stamp);
  return false;
}

// A window's summary is GAP_BINS counts, by half the gap; as many first positions, complemented so that
// 0 means none; and the sum of all lower primes' positions modulo 2^32. It starts as zeros.
__kernel void count_gaps(__global const uint4* restrict planes, uint rows, uint end_offset, uint last_offset,
                         __global uint* summaries, uint summary_index, __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local uint counts[GAP_BINS];
  __local uint firsts[GAP_BINS];
  __local uint group_sum;
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  for (uint bin = item; bin < GAP_BINS; bin += items) counts[bin] = firsts[bin] = 0;
  if (item == 0) group_sum = 0;

  uint sum = 0;
  for (uint row = (uint)get_group_id(0) * OWNED_ROWS; row < rows;
       row += (uint)get_num_groups(0) * OWNED_ROWS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    load_tile(tile, planes, rows, row);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = item; run < OWNED_RUNS; run += items) {
      for (GapWalk walk = start_walk(tile, row, run, end_offset); next_gap(&walk, last_offset, stamp);) {
        const uint bin = (walk.upper - walk.lower) / 2;
        atomic_inc(&counts[bin]);
        atomic_max(&firsts[bin], ~walk.lower);
        sum += walk.lower;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&group_sum, sum);
  barrier(CLK_LOCAL_MEM_FENCE);

  __global uint* summary = summaries + summary_index * (2 * GAP_BINS + 1);
  for (uint bin = item; bin < GAP_BINS; bin += items) {
    if (counts[bin] == 0) continue;
    atomic_add(&summary[bin], counts[bin]);
    atomic_max(&summary[GAP_BINS + bin], firsts[bin]);
  }
  if (item == 0) atomic_add(&summary[2 * GAP_BINS], group_sum);
  sign_stamp(stamp);
}

// Appends {lower, upper} for each gap of at least `smallest` whose lower prime is at `first_offset` or
// later, in any order. `found` counts on past `capacity`, so that the host sees an overflow.
__kernel void find_gaps(__global const uint4* restrict planes, uint rows, uint first_offset, uint end_offset,
                        uint last_offset, uint smallest, __global uint2* restrict gaps, uint capacity,
                        __global uint* found, __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  for (uint row = first_offset / ROW_SPAN + (uint)get_group_id(0) * OWNED_ROWS; row * ROW_SPAN < end_offset;
       row += (uint)get_num_groups(0) * OWNED_ROWS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    load_tile(tile, planes, rows, row);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = (uint)get_local_id(0); run < OWNED_RUNS; run += (uint)get_local_size(0)) {
      for (GapWalk walk = start_walk(tile, row, run, end_offset); next_gap(&walk, last_offset, stamp);) {
        if (walk.upper - walk.lower < smallest || walk.lower < first_offset) continue;
        const uint slot = atomic_inc(found);
        if (slot < capacity) gaps[slot] = (uint2)(walk.lower, walk.upper);
      }
    }
  }
  sign_stamp(stamp);
}
