// Lists the matches in a window of wheel-30 planes, ascending: first as 32-bit offsets from its base, and
// then as what crosses the bus, checking on the way that they ascend. sieve/count_tiles.cl runs before.
#include "common/stamp.cl"
#include "sieve/tile.cl"

// One group to a tile, from `first_tile` on, whose first match goes to offsets[0].
// Tile t holds matches [starts[t], starts[t + 1]) of the window; anything else is reported as a fault.
__kernel void extract_offsets(__global const uint4* restrict planes, uint rows, uint first_tile,
                              __global const uint* restrict starts, __global uint* restrict offsets,
                              __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local uint strip_counts[TILE_STRIPS];
  const uint index = first_tile + (uint)get_group_id(0);
  load_tile(tile, planes, rows, index * TILE_ROWS);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint strip = (uint)get_local_id(0); strip < TILE_STRIPS; strip += (uint)get_local_size(0)) {
    uint count = 0;
    for (uint word = 0; word < STRIP_WORDS; ++word)
      count += popcount(tile[tile_slot(strip * STRIP_WORDS) + word]);
    strip_counts[strip] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint end_slot = starts[index + 1] - starts[first_tile];
  for (uint strip = (uint)get_local_id(0); strip < TILE_STRIPS; strip += (uint)get_local_size(0)) {
    uint slot = starts[index] - starts[first_tile];
    for (uint earlier = 0; earlier < strip; ++earlier) slot += strip_counts[earlier];
    const uint strip_end = slot + strip_counts[strip];
    if (strip_end > end_slot || (strip == TILE_STRIPS - 1 && strip_end != end_slot)) {
      report_fault(stamp);
      continue;
    }
    for (uint word = strip * STRIP_WORDS; word < (strip + 1) * STRIP_WORDS; ++word) {
      const uint word_start = index * TILE_ROWS * ROW_SPAN + word * WORD_SPAN;
      for (uint bits = tile[tile_slot(word)]; bits != 0;) offsets[slot++] = word_start + take_lowest(&bits);
    }
  }
  sign_stamp(stamp);
}

static inline ulong checked_number(ulong base, __global const uint* offsets, uint i, __global uint* stamp) {
  if (i != 0 && offsets[i - 1] >= offsets[i]) report_fault(stamp);
  return base + offsets[i];
}

__kernel void write_numbers(ulong base, __global const uint* restrict offsets, uint count,
                            __global ulong* restrict numbers, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) {
    numbers[i] = checked_number(base, offsets, i, stamp);
  }
  sign_stamp(stamp);
}

// Every number has exactly `digits` digits, so every line's place is known.
__kernel void write_lines(ulong base, __global const uint* restrict offsets, uint count, uint digits,
                          __global char* restrict text, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) {
    ulong rest = checked_number(base, offsets, i, stamp);
    __global char* line = text + i * (digits + 1);
    line[digits] = '\n';
    // Nine digits at a time keep most of the arithmetic in 32 bits.
    for (uint place = digits; place != 0; rest /= 1000000000) {
      uint group = (uint)(rest % 1000000000);
      for (const uint stop = sub_sat(place, 9u); place != stop; group /= 10)
        line[--place] = (char)('0' + group % 10);
    }
  }
  sign_stamp(stamp);
}
