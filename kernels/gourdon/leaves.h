// The tables of Gourdon's terms. src/gourdon builds them, and says more.
#pragma once
#include "sieve/planes.h"

// The periods, in words, of what 7, 11 and 13 leave of the candidates, and of what 17 and 19 leave.
#define FIRST_PERIOD CONSTANT(1001)
#define SECOND_PERIOD CONSTANT(323)
#define MOST_SEGMENT_WORDS CONSTANT(4096)
#define SEGMENT_SPAN_BITS CONSTANT(19)  // a segment has fewer numbers than 2 to this power
#define MOST_BUNDLED_SETS CONSTANT(32)
#define JOIN_RUNS CONSTANT(16)
#define SPARE_FACTOR_ENTRIES CONSTANT(16384)  // four for each work-item of the largest group

// 32 candidates of a table of pi.
typedef struct ALIGNED(8) {
  U32 earlier_primes;
  U32 bits;  // set for each prime
} PiWord;

// 32 odd numbers of such a table.
typedef struct ALIGNED(8) {
  U32 primes_to_end;  // its own and the earlier ones
  U32 bits;
} OddWord;

// The m that make leaves with one prime p, as indices into one of two tables.
typedef struct {
  U32 begin;
  U32 end;
  // 0 if the indices are those of primes. Else they are those of candidates, of which only the ones with a
  // larger entry in the factor table count.
  U32 threshold;
} Cofactors;

// Leaves of one prime in A + C, each worth -mu(m) * scale * (pi(x_over_p / m) - lowered_by).
typedef struct ALIGNED(16) {
  U64 x_over_p;  // its low half, which is all that an offset in a window depends on
  Cofactors cofactors;
  U32 scale;
  U32 p;
  U32 lowered_by;
} EasyLeaves;

// What one group takes of some sets of easy leaves: those with these cofactors. The sets have one scale, and
// thresholds that are all 0 or ascend from the bundle's.
typedef struct {
  U32 first_set;
  U32 end_set;
  Cofactors cofactors;
  U32 common_begin;  // of those that every set has
  U32 common_end;
} EasyBundle;

// A prime's leaves in D have above < m <= through.
typedef struct ALIGNED(16) {
  U64 x_over_p_low;
  U32 x_over_p_high;
  U32 p;
  U64 above;
  U64 through;
} HardStep;

// What one step finds in one segment.
typedef struct ALIGNED(8) {
  int weight;
  U32 survivors;
} StepRecord;
