// The primes below 32 hit every word, so each word's marks are put together in registers.
// These primes mark themselves too: the host answers for numbers below 32.
#pragma once
#include "common/local_helper.cl"
#include "sieve/segment.cl"
#include "sieve/small_primes.cl"

// Of the eight primes from 7 to 31, those that divide the wheel need no sieving.
#define PRIMES_IN_WHEEL ((WHEEL % 7 == 0) + (WHEEL % 11 == 0) + (WHEEL % 13 == 0))
#define PRESIEVED_PRIMES (8u - PRIMES_IN_WHEEL)

// Bits 0, p, 2p, ... of a word.
static inline uint comb(uint p) {
  const ulong teeth = 1 | 1UL << p | 1UL << 2 * p;
  return (uint)(p < 11 ? teeth | teeth << 2 * p : teeth);
}

// Each word has one writer. With `keep`, the marks already there stay.
LOCAL_HELPER void presieve(__local uint* words, uint rows, __local const uint* staged, bool keep) {
  const uint primes[8] = {7, 11, 13, 17, 19, 23, 29, 31};
  const uint inverses_of_32[8] = {2, 10, 11, 8, 3, 18, 10, 1};
  const uint row_step = GROUP_SIZE / TEAM_SIZE;
  const uint first_row = (uint)get_local_id(0) / TEAM_SIZE;

  for (uint column = (uint)get_local_id(0) % TEAM_SIZE; column < ROW_WORDS; column += TEAM_SIZE) {
    // For each prime, the lowest bit of the current word that it hits.
    uint phases[8];
#pragma unroll
    for (uint i = PRIMES_IN_WHEEL; i < 8; ++i) {
      const uint p = primes[i];
      const uint distance =
          staged_hit(staged[i - PRIMES_IN_WHEEL]) + (p - 1) * (first_row * ROW_BITS + column);
      phases[i] = distance * inverses_of_32[i] % p;
    }
#pragma unroll 4
    for (uint row = first_row; row < rows; row += row_step) {
      uint bits = keep ? words[row * ROW_WORDS + column] : 0;
#pragma unroll
      for (uint i = PRIMES_IN_WHEEL; i < 8; ++i) {
        bits |= comb(primes[i]) << phases[i];
        const uint next = phases[i] - 32 * row_step % primes[i];
        phases[i] = min(next, next + primes[i]);
      }
      words[row * ROW_WORDS + column] = bits;
    }
  }
}
