#pragma once
#include "common/shared.h"

#define MOST_SEGMENT_ROWS CONSTANT(8192)
#define STAGED_PRIME_LIMIT CONSTANT(32768)        // a prime and its first hit share a word
#define SIEVING_PRIME_LIMIT CONSTANT(0x40000000)  // for those in the table
#define LARGE_PRIME_FLOOR CONSTANT(65536)         // above it, no prime lies in a window that it sieves
#define SKIPPED_PRIMES_PRODUCT (CONSTANT(7) * 11 * 13 * 17 * 19)

// What the sieve adds to its totals, which are a 64-bit count and then a 128-bit sum.
#define TOTAL_NOTHING CONSTANT(0)
#define TOTAL_COUNT CONSTANT(1)
#define TOTAL_COUNT_AND_SUM CONSTANT(2)

// With c = -1 / WHEEL modulo the prime.
typedef struct ALIGNED(16) {
  U32 prime;
  U32 inverse;  // modulo 2^32
  U32 c_32;     // c * 2^32 modulo the prime
  U32 c_64;     // c * 2^64 modulo the prime
} SievingPrime;

// The same in half the bytes, for primes that take longer to fetch than to use.
typedef struct ALIGNED(8) {
  U32 prime;
  U32 c_64;
} BriefPrime;
