// Arithmetic modulo an odd number without division. A value v is held as v * 2^64 mod modulus.
#pragma once

// Each Newton step doubles the five bits that start right.
static inline ulong inverse_mod_word(ulong odd) {
  ulong inverse = (3 * odd) ^ 2;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// n * inverse is the q with q * odd = n modulo 2^64, and it is the true quotient unless that wraps.
static inline bool divides(ulong odd, ulong inverse, ulong n) { return mul_hi(n * inverse, odd) == 0; }

typedef struct {
  ulong modulus;
  ulong inverse;
} Ring;

static inline Ring make_ring(ulong odd) {
  const Ring ring = {odd, inverse_mod_word(odd)};
  return ring;
}

static inline ulong ring_one(Ring ring) { return (0 - ring.modulus) % ring.modulus; }
static inline ulong ring_subtract(Ring ring, ulong a, ulong b) { return a - b + (a < b ? ring.modulus : 0); }
static inline ulong ring_add(Ring ring, ulong a, ulong b) { return ring_subtract(ring, a, ring.modulus - b); }
static inline ulong ring_multiply(Ring ring, ulong a, ulong b) {
  return ring_subtract(ring, mul_hi(a, b), mul_hi(a * b * ring.inverse, ring.modulus));
}

// For n other than 0.
static inline uint trailing_zeros(ulong n) { return (uint)popcount(~n & (n - 1)); }
