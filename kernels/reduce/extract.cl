// Lists the matches in a window of wheel-30 planes, ascending, as 32-bit offsets from its base.
// count_tiles runs first; from its counts the host finds where each tile's matches start.
#include "common/stamp.cl"
#include "reduce/tile.cl"

// One group to a tile.
__kernel void count_tiles(__global const uint* restrict planes, uint rows, __global uint* restrict counts,
                          __global uint* stamp) {
  __local uint total;
  const uint first_row = (uint)get_group_id(0) * TILE_ROWS;
  const uint words = min(rows - first_row, TILE_ROWS) * ROW_WORDS;
  if (get_local_id(0) == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint count = 0;
  for (uint word = (uint)get_local_id(0); word < words; word += (uint)get_local_size(0)) {
    for (uint plane = 0; plane < 8; ++plane)
      count += popcount(planes[(plane * rows + first_row) * ROW_WORDS + word]);
  }
  atomic_add(&total, count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) counts[get_group_id(0)] = total;
  sign_stamp(stamp);
}

// One group to a tile, from `first_tile` on, whose first match goes to offsets[0].
// Tile t holds matches [starts[t], starts[t + 1]) of the window; anything else is reported as a fault.
__kernel void extract_offsets(__global const uint4* restrict planes, uint rows, uint first_tile,
                              __global const uint* restrict starts, __global uint* restrict offsets,
                              __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local uint run_counts[TILE_RUNS];
  const uint index = first_tile + (uint)get_group_id(0);
  load_tile(tile, planes, rows, index * TILE_ROWS);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint run = (uint)get_local_id(0); run < TILE_RUNS; run += (uint)get_local_size(0)) {
    uint count = 0;
    for (uint word = 0; word < RUN_WORDS; ++word) count += popcount(tile[tile_slot(run * RUN_WORDS) + word]);
    run_counts[run] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint end_slot = starts[index + 1] - starts[first_tile];
  for (uint run = (uint)get_local_id(0); run < TILE_RUNS; run += (uint)get_local_size(0)) {
    uint slot = starts[index] - starts[first_tile];
    for (uint earlier = 0; earlier < run; ++earlier) slot += run_counts[earlier];
    const uint run_end = slot + run_counts[run];
    if (run_end > end_slot || (run == TILE_RUNS - 1 && run_end != end_slot)) {
      report_fault(stamp);
      continue;
    }
    for (uint word = run * RUN_WORDS; word < (run + 1) * RUN_WORDS; ++word) {
      const uint word_start = index * TILE_ROWS * ROW_SPAN + word * WORD_SPAN;
      for (uint bits = tile[tile_slot(word)]; bits != 0;) offsets[slot++] = word_start + take_lowest(&bits);
    }
  }
  sign_stamp(stamp);
}
