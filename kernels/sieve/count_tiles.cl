// Counts the matches in each tile of a window of wheel-30 planes: the first step of putting them in order.
#include "common/launch.cl"
#include "sieve/planes.cl"

// One group to a tile.
__kernel void count_tiles(__global const uint* restrict planes, uint rows, __global uint* restrict counts,
                          Slice slice, __global uint* stamp) {
  __local uint total;
  const uint first_row = group_unit(slice) * TILE_ROWS;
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
  if (get_local_id(0) == 0) counts[group_unit(slice)] = total;
  sign_stamp(stamp);
}
