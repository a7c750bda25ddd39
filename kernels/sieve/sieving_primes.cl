// The table of sieving primes, and where each first hits a segment.
// It holds the primes that do not divide WHEEL, ascending and below SIEVING_PRIME_LIMIT.
#pragma once
#include "common/modular.cl"
#include "common/stamp.cl"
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

__kernel void make_sieving_primes(__global const uint* restrict primes, uint count,
                                  __global SievingPrime* restrict table, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) {
    const uint p = primes[i];
    const ulong c = ((ulong)inverse_mod_wheel(p) * p - 1) / WHEEL;
    const ulong once = (c << 32) % p;
    const SievingPrime entry = {p, (uint)inverse_mod_word(p), (uint)once, (uint)((once << 32) % p)};
    table[i] = entry;
  }
  sign_stamp(stamp);
}
