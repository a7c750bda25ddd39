// The table of sieving primes, and where each first hits a segment.
// It holds the primes that do not divide WHEEL, ascending and below SIEVING_PRIME_LIMIT.
#pragma once
#include "common/launch.cl"
#include "common/modular.cl"
#include "sieve/sieve.h"

#if WHEEL != 30 && WHEEL != 2310 && WHEEL != 30030
#error "the host defines WHEEL as 30, 2310 or 30030"
#endif

// The first k for which low + k * WHEEL is a multiple of p other than p itself. That is low * c mod p,
// found by one Montgomery reduction, so a segment needs no division and nothing from its neighbours.
static inline uint first_hit(ulong low, SievingPrime entry) {
  const uint p = entry.prime;
  const ulong product = (ulong)(uint)low * entry.c_32 + (ulong)(uint)(low >> 32) * entry.c_64;
  uint k = (uint)(product >> 32) - mul_hi((uint)product * entry.inverse, p);  // in (-p, 2p)
  k = min(k, k + p);
  k = min(k, k - p);
  if (low <= p && low + (ulong)k * WHEEL == p) k += p;
  return k;
}

// The same by two reductions, for a low above p.
static inline uint first_hit_of_brief(ulong low, BriefPrime entry) {
  const uint p = entry.prime;
  uint inverse = (3 * p) ^ 2;
  for (int step = 0; step < 3; ++step) inverse *= 2 - p * inverse;
  const uint high = (uint)(low >> 32);
  const uint subtrahend = mul_hi((uint)low * inverse, p);
  const ulong product = (ulong)(high - subtrahend + (high < subtrahend ? p : 0)) * entry.c_64;
  const uint k = (uint)(product >> 32) - mul_hi((uint)product * inverse, p);
  return min(k, k + p);
}

// Euclid's algorithm, for a value coprime to WHEEL.
static inline uint inverse_mod_wheel(uint value) {
  int2 row = (int2)((int)(value % WHEEL), 1);
  int2 other = (int2)((int)WHEEL, 0);
  while (other.x != 0) {
    const int2 next = row - row.x / other.x * other;
    row = other;
    other = next;
  }
  return (uint)(row.y + (int)WHEEL) % WHEEL;
}

// A unit is a prime.
__kernel void make_sieving_primes(__global const uint* restrict primes, __global SievingPrime* restrict table,
                                  __global BriefPrime* restrict brief_table, Slice slice,
                                  __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    const uint p = primes[i];
    const ulong c = ((ulong)inverse_mod_wheel(p) * p - 1) / WHEEL;
    const ulong once = (c << 32) % p;
    const SievingPrime entry = {p, (uint)inverse_mod_word(p), (uint)once, (uint)((once << 32) % p)};
    const BriefPrime brief = {p, entry.c_64};
    table[i] = entry;
    brief_table[i] = brief;
  }
  sign_stamp(stamp);
}
