// A segment of wheel candidates in local memory that can say at any time how many survive before one.
//
// Three levels of counters hold how many are crossed off in each 8, 64 and 512 words. Crossing off bumps
// one counter of each level, and a count adds up to seven of each. So no step has to scan the segment.
#pragma once
#include "common/local_helper.cl"
#include "common/wheel.cl"
#include "summatory/pi_table.cl"

#if SEGMENT_WORDS < 64 || SEGMENT_WORDS > MOST_SEGMENT_WORDS || \
    (SEGMENT_WORDS & (SEGMENT_WORDS - 1)) != 0 || GROUP_SIZE < 1 || (GROUP_SIZE & (GROUP_SIZE - 1)) != 0
#error "the host defines SEGMENT_WORDS and GROUP_SIZE, which are powers of two"
#endif

// All in words, and multiples of 8.
#define LEVEL_1 SEGMENT_WORDS
#define LEVEL_2 (LEVEL_1 + SEGMENT_WORDS / 8)
#define LEVEL_3 (LEVEL_2 + (SEGMENT_WORDS + 511) / 512 * 8)
#define SIEVE_WORDS (LEVEL_3 + 8)

// A work-item that has its segment to itself needs no atomics.
#if GROUP_SIZE == 1
LOCAL_HELPER void cross_off(__local uint* sieve, uint word, uint mask) {
  const uint survived = (sieve[word] & mask) != 0;
  sieve[word] &= ~mask;
  sieve[LEVEL_1 + word / 8] += survived;
  sieve[LEVEL_2 + word / 64] += survived;
  sieve[LEVEL_3 + word / 512] += survived;
}
#else
LOCAL_HELPER void cross_off(__local uint* sieve, uint word, uint mask) {
  if ((atomic_and(&sieve[word], ~mask) & mask) == 0) return;
  atomic_inc(&sieve[LEVEL_1 + word / 8]);
  atomic_inc(&sieve[LEVEL_2 + word / 64]);
  atomic_inc(&sieve[LEVEL_3 + word / 512]);
}
#endif

// The four words from a multiple of 4 on.
LOCAL_HELPER uint4 quartet(__local const uint* sieve, uint first) {
  return ((__local const uint4*)sieve)[first / 4];
}

static inline uint sum_of_first(uint count, uint4 low, uint4 high) {
  return (count > 0 ? low.x : 0) + (count > 1 ? low.y : 0) + (count > 2 ? low.z : 0) +
         (count > 3 ? low.w : 0) + (count > 4 ? high.x : 0) + (count > 5 ? high.y : 0) +
         (count > 6 ? high.z : 0) + (count > 7 ? high.w : 0);
}

// These two take `count` words, at most 8, from a multiple of 8 on.
LOCAL_HELPER uint sum_of_counters(__local const uint* sieve, uint first, uint count) {
  return sum_of_first(count, quartet(sieve, first), quartet(sieve, first + 4));
}
LOCAL_HELPER uint survivors_in(__local const uint* sieve, uint first, uint count) {
  return sum_of_first(count, popcount(quartet(sieve, first)), popcount(quartet(sieve, first + 4)));
}

LOCAL_HELPER uint survivors_before(__local const uint* sieve, uint index) {
  const uint word = index / 32;
  const uint crossed_off = sum_of_counters(sieve, LEVEL_3, word / 512) +
                           sum_of_counters(sieve, LEVEL_2 + word / 512 * 8, word / 64 % 8) +
                           sum_of_counters(sieve, LEVEL_1 + word / 64 * 8, word / 8 % 8);
  return index / 256 * 256 - crossed_off + survivors_in(sieve, word / 8 * 8, word % 8) +
         popcount(sieve[word] & bits_before(index));
}

// Starts from what the first k primes leave. `first_word` is counted from 0, and the `skipped` candidates
// at its start belong to another segment. The whole group calls it.
LOCAL_HELPER void start_sieve(__local uint* sieve, __global const uint* presieved, ulong first_word,
                              uint skipped) {
  const uint item = (uint)get_local_id(0);
  const uint phase = (uint)(first_word % (FIRST_PERIOD * SECOND_PERIOD));
  for (uint word = item; word < SEGMENT_WORDS; word += GROUP_SIZE) {
    sieve[word] = presieved[(phase + word) % FIRST_PERIOD] &
                  presieved[FIRST_PERIOD + (phase + word) % SECOND_PERIOD] &
                  ~bits_before(word == 0 ? skipped : 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < LEVEL_2 - LEVEL_1; i += GROUP_SIZE) {
    sieve[LEVEL_1 + i] = 256 - survivors_in(sieve, 8 * i, 8);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < LEVEL_3 - LEVEL_2; i += GROUP_SIZE) {
    sieve[LEVEL_2 + i] = LEVEL_1 + 8 * i < LEVEL_2 ? sum_of_counters(sieve, LEVEL_1 + 8 * i, 8) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < 8; i += GROUP_SIZE) {
    sieve[LEVEL_3 + i] = LEVEL_2 + 8 * i < LEVEL_3 ? sum_of_counters(sieve, LEVEL_2 + 8 * i, 8) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Crosses off the multiples of p, itself included, among the first `candidates`. They repeat every 8 p
// candidates, and the segment starts `phase` into that period. Each share keeps to one of the eight.
LOCAL_HELPER void cross_off_multiples(__local uint* sieve, uint candidates, uint p, uint phase) {
  const uint shares = GROUP_SIZE < 8 ? 8 : GROUP_SIZE;
  for (uint share = (uint)get_local_id(0); share < shares; share += GROUP_SIZE) {
    const uint in_period = candidates_through(p * wheel_residue(share % 8)) - 1;
    const uint period = share / 8 + (in_period < phase ? 1 : 0);
    for (uint index = in_period + period * 8 * p - phase; index < candidates; index += shares * p) {
      cross_off(sieve, index / 32, 1u << index % 32);
    }
  }
}
