// The device's bitmap.
//
// A plane holds one residue class of a wheel: its bit k stands for base + residue + k * wheel, where base
// is a multiple of the wheel. A set bit is a match. Planes lie one after another, each of `rows` rows.
//
// A row is 32 words and holds 1024 bits, transposed: k is in word k % 32, at bit k / 32 % 32. So any 32
// successive multiples of an odd number fall in 32 different words of their rows, which on a GPU are 32
// different banks of local memory.
//
// The plane table has a word for each plane: its residue, and above that the index of the pattern that can
// start there. The word is 0 for a plane in which nothing can match.
#pragma once
#include "sieve/planes.h"

static inline uint plane_residue(uint entry) { return entry % (1u << PATTERN_SHIFT); }
static inline uint plane_pattern(uint entry) { return entry >> PATTERN_SHIFT; }

static inline uint word_of(uint k) { return k / ROW_BITS * ROW_WORDS + k % ROW_WORDS; }
static inline uint mask_of(uint k) { return 1u << (k / ROW_WORDS % 32); }

// The k of a word's bit 0. Its bit b is 32 * b further.
static inline uint first_bit_of(uint word) { return word / ROW_WORDS * ROW_BITS + word % ROW_WORDS; }

// Clears one set bit and returns its place. The highest is the cheapest to find.
static inline uint take_bit(uint* bits) {
  const uint place = 31 - clz(*bits);
  *bits ^= 1u << place;
  return place;
}

// The sum of k over the set bits of a word, for k below 2^26.
static inline uint sum_of_bits(uint word, uint bits) {
  const uint places = popcount(bits & 0xaaaaaaaau) + 2 * popcount(bits & 0xccccccccu) +
                      4 * popcount(bits & 0xf0f0f0f0u) + 8 * popcount(bits & 0xff00ff00u) +
                      16 * popcount(bits >> 16);
  return popcount(bits) * first_bit_of(word) + ROW_WORDS * places;
}
