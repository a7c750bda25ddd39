// The sizes of the device's bitmap. planes.cl gives its layout, and tile.cl that of a tile.
#pragma once
#include "common/shared.h"

#define ROW_WORDS CONSTANT(32)
#define ROW_BYTES (4 * ROW_WORDS)
#define ROW_BITS (32 * ROW_WORDS)
#define PATTERN_SHIFT CONSTANT(16)  // in an entry of the plane table

// For wheel 30: the numbers that a row spans, and its quartets of words in all eight planes.
#define ROW_SPAN (30 * ROW_BITS)
#define QUARTETS_PER_ROW (8 * ROW_WORDS / 4)

#define TILE_ROWS CONSTANT(16)
#define TILE_SPAN (TILE_ROWS * ROW_SPAN)
#define WORD_SPAN CONSTANT(120)  // of 32 candidates in ascending order
