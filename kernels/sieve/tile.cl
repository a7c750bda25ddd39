// Brings TILE_ROWS rows of the eight wheel-30 planes into ascending order, in local memory.
//
// In a tile, bit b of word w stands for wheel_candidate(32 * w + b), counted from the tile's first number.
// The tile is cut into strips of 32 words, one to a work-item. A spare word after each strip keeps the
// work-items on different banks.
#pragma once
#include "common/local_helper.cl"
#include "common/wheel.cl"
#include "sieve/planes.cl"

#define STRIPS_PER_ROW 8u
#define TILE_STRIPS (TILE_ROWS * STRIPS_PER_ROW)
#define STRIP_WORDS 32u
#define TILE_STORAGE (TILE_STRIPS * (STRIP_WORDS + 1))

static inline uint tile_slot(uint word) { return word + word / STRIP_WORDS; }

// Clears the lowest set bit and returns its place.
static inline uint take_lowest_place(uint* bits) {
  const uint rest = *bits & (*bits - 1);
  const uint place = 31 - clz(*bits ^ rest);
  *bits = rest;
  return place;
}

// The same, but returns its distance from the word's first number.
static inline uint take_lowest(uint* bits) { return wheel_candidate(take_lowest_place(bits)); }

// Transposes a 32 x 32 matrix of bits by exchanging ever smaller blocks across its diagonal.
static inline void transpose(uint* matrix) {
#pragma unroll
  for (uint level = 0; level < 5; ++level) {
    const uint size = 16u >> level;
    const uint left_half = UINT_MAX / ((1u << size) + 1);
#pragma unroll
    for (uint pair = 0; pair < 16; ++pair) {
      const uint upper = pair / size * 2 * size + pair % size;
      const uint a = matrix[upper];
      const uint b = matrix[upper + size];
      matrix[upper] = bitselect(b << size, a, left_half);
      matrix[upper + size] = bitselect(b, a >> size, left_half);
    }
  }
}

// Four columns of all eight planes are 32 words; their transpose is 32 words of the tile.
// Rows from `rows` on read as empty. A barrier must follow.
LOCAL_HELPER void load_tile(__local uint* tile, __global const uint4* planes, uint rows, uint first_row) {
  for (uint job = (uint)get_local_id(0); job < TILE_STRIPS; job += (uint)get_local_size(0)) {
    const uint row = job / 8;
    const uint quartet = job % 8;
    uint matrix[32];
#pragma unroll
    for (uint plane = 0; plane < 8; ++plane) {
      const uint4 words =
          first_row + row < rows ? planes[(plane * rows + first_row + row) * 8 + quartet] : (uint4)(0);
      matrix[plane] = words.x;
      matrix[8 + plane] = words.y;
      matrix[16 + plane] = words.z;
      matrix[24 + plane] = words.w;
    }
    transpose(matrix);
    __local uint* target = tile + tile_slot(row * STRIPS_PER_ROW * STRIP_WORDS) + quartet;
#pragma unroll
    for (uint bit = 0; bit < 32; ++bit) target[tile_slot(8 * bit)] = matrix[bit];
  }
}
