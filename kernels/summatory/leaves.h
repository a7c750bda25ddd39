// The tables of Gourdon's terms. src/summatory builds them, and says more.
#pragma once
#include "sieve/planes.h"

// The periods, in words, of what 7, 11 and 13 leave of the candidates, and of what 17 and 19 leave.
#define FIRST_PERIOD CONSTANT(1001)
#define SECOND_PERIOD CONSTANT(323)
#define MOST_SEGMENT_WORDS CONSTANT(4096)  // what three levels of counters reach
#define JOIN_STRETCHES CONSTANT(16)

// 32 candidates of a table of pi.
typedef struct ALIGNED(8) {
  U32 earlier_primes;
  U32 bits;  // set for each prime
} PiWord;

// The m that make leaves with one prime p, as indices into one of two tables.
typedef struct {
  U32 begin;
  U32 end;
  // 0 if the indices are those of primes. Else it is p, and they are those of candidates, of which only the
  // ones with a larger entry in the factor table count.
  U32 threshold;
} Cofactors;

// Leaves of one prime in A + C, each worth -mu(m) * scale * (pi(x_over_p / m) - lowered_by).
typedef struct {
  U64 x_over_p;
  Cofactors cofactors;
  U32 scale;
  U64 lowered_by;
} EasyLeaves;

// A prime's leaves in D have above < m <= through.
typedef struct {
  U64 x_over_p;
  U64 p;
  U32 above;
  U32 through;
} HardStep;

// What one step finds in one segment.
typedef struct ALIGNED(8) {
  int weight;
  U32 survivors;
} StepRecord;
