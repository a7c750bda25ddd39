#pragma once
#include "sieve/planes.h"

// The largest gap below 2^64 is 1550. One of this size is treated as a fault.
#define GAP_LIMIT CONSTANT(2048)
#define GAP_BINS (GAP_LIMIT / 2)
// Tiles overlap by a row, in which the upper primes lie.
#define OWNED_ROWS (TILE_ROWS - 1)

// Of one window, by half the gap's size. It starts as zeros.
typedef struct {
  U32 counts[GAP_BINS];
  U32 complemented_firsts[GAP_BINS];  // the first lower prime's offset, so that 0 means none
  U32 sum_of_offsets;                 // of all lower primes, modulo 2^32
} GapSummary;

typedef struct ALIGNED(8) {
  U32 lower;
  U32 upper;
} GapOffsets;
